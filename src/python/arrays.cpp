// Every array in Python is an immutable expression, which is computed when its values are needed.
#include "python/bindings.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/streams.hpp"
#include "runnel/registry/registry.hpp"

namespace runnel::python {
namespace {

using Value = std::shared_ptr<Expr>;
using Values = std::map<std::string, Value>;
using Number = std::variant<bool, int64_t, double>;

/// Like `on_device`, for work that changes nothing, so that Ctrl-C may stop it between launches. An
/// error that its kernels find is thrown here, not by some later call.
template <typename Work>
auto compute(const Work& work) {
    return on_device([&](Device& device) {
        struct Stoppable {
            gl::Context& context;
            ~Stoppable() { context.between_pieces = nullptr; }
        } const stoppable{*device.engine().context()};
        stoppable.context.between_pieces = stop_if_asked;
        auto result = work(device);
        device.engine().errors().check_and_reset();
        return result;
    });
}

Array array_of(Device& device, const Expr& value) {
    return value.node()->array ? *value.node()->array : evaluate(device, value);
}

Value value_of(Device& device, const Array& array) {
    return held(Expr(unpack(device, array)));
}

Value apply(const std::string& function, const std::vector<Value>& arguments) {
    std::vector<Expr> expressions;
    expressions.reserve(arguments.size());
    for (const Value& argument : arguments) expressions.push_back(*argument);
    return held(call(function, expressions));
}

using OpOutcome = std::pair<std::vector<Value>, std::vector<std::string>>;

OpOutcome run_named_op(const std::string& name, const std::vector<Value>& inputs,
                       const OptionValues& options, const std::string& backend) {
    return compute([&](Device& device) {
        std::vector<Array> arrays;
        arrays.reserve(inputs.size());
        for (const Value& input : inputs) arrays.push_back(array_of(device, *input));
        const OpResult done =
            run_op(device, find_op(name), arrays, options, parse_backend(backend));
        OpOutcome outcome{{}, done.notes};
        for (const Array& array : done.arrays) {
            // The count is left out, since it is the length of the trimmed results.
            if (done.count && array.shape().empty()) continue;
            outcome.first.push_back(
                value_of(device, done.count ? trimmed(device, array, *done.count) : array));
        }
        return outcome;
    });
}

py::dict declaration_of(const Op& op) {
    using namespace py::literals;
    py::list inputs;
    for (const OpInput& input : op.inputs) {
        inputs.append(py::dict("name"_a = input.name, "help"_a = input.help,
                               "sparse"_a = input.kind == OpInput::Kind::sparse,
                               "text"_a = input.kind == OpInput::Kind::sequences));
    }
    py::dict options;
    for (const OptionSpec& option : op.options) options[py::str(option.name)] = option.doc;
    return py::dict("help"_a = op.help, "inputs"_a = inputs, "outputs"_a = op.outputs,
                    "options"_a = options);
}

struct UserKernel {
    std::string code;
    Values streams;
    Values gathers;
    std::map<std::string, Number> numbers;
    std::optional<Shape> shape;

    StreamKernel on(Device& device) const {
        StreamKernel kernel{.code = code, .shape = shape};
        for (const auto& [name, value] : streams)
            kernel.streams.emplace(name, array_of(device, *value));
        for (const auto& [name, value] : gathers)
            kernel.gathers.emplace(name, array_of(device, *value));
        for (const auto& entry : numbers) {
            std::visit([&](auto number) { kernel.values.emplace(entry.first, number); },
                       entry.second);
        }
        return kernel;
    }
};

void bind_values(py::module_& module) {
    py::class_<Expr, Value>(module, "Value")
        .def_property_readonly("shape", &Expr::shape)
        .def_property_readonly("dtype",
                               [](const Expr& value) {
                                   return value.node()->boolean ? "bool" : name_of(value.dtype());
                               })
        .def("cast", [](const Expr& value,
                        const std::string& dtype) { return held(cast(value, parse_dtype(dtype))); })
        .def("reshape",
             [](const Expr& value, const Shape& shape) {
                 return compute([&](Device& device) {
                     const Expr array = array_of(device, value).reshaped(shape);
                     return held(value.node()->boolean ? array != 0 : array);
                 });
             })
        .def("download", [](const Expr& value) {
            return compute(
                [&](Device& device) { return download(device, array_of(device, value)); });
        });
    module.def("number", [](const std::variant<int64_t, double, std::complex<double>>& number) {
        return held(std::visit([](auto value) { return Expr(value); }, number));
    });
    module.def("upload", [](const py::buffer& values) {
        const py::buffer_info info = values.request();
        if (PyBuffer_IsContiguous(info.view(), 'C') == 0)
            throw_input_error("the array is not contiguous");
        const DType dtype = dtype_of_buffer(values);
        return compute([&](Device& device) {
            const Array array =
                device.engine().allocate_pooled(dtype, Shape(info.shape.begin(), info.shape.end()));
            buffer_of(array).write(
                0, {static_cast<const std::byte*>(info.ptr), static_cast<size_t>(array.bytes())});
            return held(Expr(array));
        });
    });
    module.def("apply", apply);
    module.def("functions", function_names);
    module.def("finish", [] {
        compute([](Device& device) {
            device.finish();
            return true;
        });
    });
}

void bind_kernels(py::module_& module) {
    py::class_<UserKernel>(module, "Kernel")
        .def(py::init<std::string, Values, Values, std::map<std::string, Number>,
                      std::optional<Shape>>())
        .def("map",
             [](const UserKernel& kernel, const std::string& dtype, const std::string& backend) {
                 return compute([&](Device& device) {
                     return value_of(device, map(device, kernel.on(device), parse_dtype(dtype),
                                                 parse_backend(backend)));
                 });
             })
        .def("scatter", [](const UserKernel& kernel, const Expr& start) {
            return compute([&](Device& device) {
                const Array target = evaluate(device, start);
                scatter(device, kernel.on(device), target);
                return value_of(device, target);
            });
        });
    module.def("reduce", [](const std::string& code, const Expr& value, std::optional<int> axis) {
        return compute([&](Device& device) {
            return value_of(device, reduce(device, code, array_of(device, value), axis));
        });
    });
}

}  // namespace

void bind_arrays(py::module_& module) {
    bind_values(module);
    bind_kernels(module);
    module.def("run_op", run_named_op);
    module.def("ops", [] {
        py::dict ops;
        for (const Op& op : registered_ops()) ops[py::str(op.name)] = declaration_of(op);
        return ops;
    });
}

}  // namespace runnel::python
