// The registered ops, and users' own kernels.
#include "python/bindings.hpp"
#include "runnel/library/op_catalog.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/streams.hpp"

namespace runnel::python {
namespace {

using Values = std::map<std::string, Value>;
using KernelNumber = std::variant<bool, int64_t, double>;

using OpOutcome = std::pair<std::vector<Value>, std::vector<std::string>>;

OpResult run_on_values(Device& device, const Op& op, const std::vector<Value>& inputs,
                       const OptionValues& options, Backend backend) {
    if (op.run_fused != nullptr && inputs.size() == 1)
        return run_fused_op(device, op, *inputs[0], options, backend);
    std::vector<Array> arrays;
    arrays.reserve(inputs.size());
    for (const Value& input : inputs) arrays.push_back(input->array());
    return run_op(device, op, arrays, options, backend);
}

OpOutcome call_op(const Op& op, const std::vector<Value>& inputs, const OptionValues& options,
                  const std::string& backend) {
    return compute([&](Device& device) {
        const OpResult done = run_on_values(device, op, inputs, options, parse_backend(backend));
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
    // An op with a stream does nothing but draw, so it is expected to differ from call to call.
    const OptionSpec* seed = op.option_of_type(OptionType::seed);
    std::optional<std::string> fresh_seed;
    if (seed != nullptr && op.option_of_type(OptionType::stream) != nullptr)
        fresh_seed = seed->name;
    return py::dict("name"_a = op.name, "help"_a = op.help, "inputs"_a = inputs,
                    "outputs"_a = op.outputs, "options"_a = options, "fresh_seed"_a = fresh_seed,
                    "has_sides"_a = op.takes_field_boundary);
}

struct UserKernel {
    std::string code;
    Values streams;
    Values gathers;
    std::map<std::string, KernelNumber> numbers;
    std::optional<Shape> shape;

    StreamKernel bound() const {
        StreamKernel kernel{.code = code, .shape = shape};
        for (const auto& [name, value] : streams) kernel.streams.emplace(name, value->array());
        for (const auto& [name, value] : gathers) kernel.gathers.emplace(name, value->array());
        for (const auto& entry : numbers) {
            std::visit([&](auto number) { kernel.values.emplace(entry.first, number); },
                       entry.second);
        }
        return kernel;
    }
};

void bind_kernels(py::module_& module) {
    py::class_<UserKernel>(module, "Kernel")
        .def(py::init<std::string, Values, Values, std::map<std::string, KernelNumber>,
                      std::optional<Shape>>())
        .def("map",
             [](const UserKernel& kernel, const std::string& dtype, const std::string& backend) {
                 return compute([&](Device& device) {
                     return value_of(device, map(device, kernel.bound(), parse_dtype(dtype),
                                                 parse_backend(backend)));
                 });
             })
        .def("scatter", [](const UserKernel& kernel, const NdArray& start) {
            return compute([&](Device& device) {
                const Array target = evaluate(device, start);
                scatter(device, kernel.bound(), target);
                return value_of(device, target);
            });
        });
    module.def("reduce",
               [](const std::string& code, const NdArray& value, std::optional<int> axis) {
                   return compute([&](Device& device) {
                       return value_of(device, reduce(device, code, value.array(), axis));
                   });
               });
}

}  // namespace

void bind_ops(py::module_& module) {
    bind_kernels(module);
    py::class_<Op>(module, "Op").def("run", call_op).def("declaration", declaration_of);
    module.def("ops", builtin_ops, py::return_value_policy::reference);
    module.def("load_op", [](const std::string& path, const std::shared_ptr<DebugLog>& log) {
        return load_op_folder(path, log);
    });
}

}  // namespace runnel::python
