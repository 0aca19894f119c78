// NdArray, and the ways to make one. Views only copy a handle, so they need no job.
#include "python/bindings.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/array/manipulation.hpp"
#include "runnel/ops/expr/expression_node.hpp"

namespace runnel::python {
namespace {

py::tuple tuple_of(const Shape& numbers) {
    py::tuple tuple(numbers.size());
    for (size_t index = 0; index < numbers.size(); ++index) tuple[index] = numbers[index];
    return tuple;
}

Expr plain_integer(py::handle integer) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
    if (overflow == 0) return value;
    if (overflow > 0 && integer.attr("bit_length")().cast<int>() == 64)
        return integer.cast<uint64_t>();
    const double rounded = PyLong_AsDouble(integer.ptr());
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    // An integer just below int64's range must not round into it.
    return {rounded == -0x1p63 ? -0x1p63L - 1 : rounded, DType::int64};
}

Expr plain_number(py::handle number) {
    if (PyFloat_Check(number.ptr())) return PyFloat_AsDouble(number.ptr());
    if (PyBool_Check(number.ptr())) return number.ptr() == Py_True;
    if (PyLong_Check(number.ptr())) return plain_integer(number);
    return number.cast<std::complex<double>>();
}

Index index_of(py::handle entry) {
    if (PySlice_Check(entry.ptr())) {
        Py_ssize_t start = 0;
        Py_ssize_t stop = 0;
        Py_ssize_t step = 0;
        if (PySlice_Unpack(entry.ptr(), &start, &stop, &step) != 0) throw py::error_already_set();
        return Slice{start, stop, step};
    }
    if (entry.is_none()) return NewAxis{};
    if (entry.ptr() == Py_Ellipsis) return Ellipsis{};
    if (const Value* array = find_value(entry)) return **array;
    const Py_ssize_t place = PyNumber_AsSsize_t(entry.ptr(), PyExc_IndexError);
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    return int64_t{place};
}

std::vector<Index> indices_of(const py::sequence& entries) {
    std::vector<Index> indices;
    for (const py::handle entry : entries) indices.push_back(index_of(entry));
    return indices;
}

Value get_item(const NdArray& array, const py::sequence& entries) {
    const std::vector<Index> indices = indices_of(entries);
    const auto is_array = [](const Index& index) { return std::holds_alternative<NdArray>(index); };
    if (std::ranges::none_of(indices, is_array)) return held(array[indices]);
    return compute_value([&](Device&) { return array[indices]; });
}

/// Identifies the instructions that the nearest Python frames are running, apart from the frame of
/// this package that makes the call.
uint64_t call_site() {
    constexpr int frames = 4;
    const auto owned = [](auto* object) {
        return py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(object));
    };
    PyFrameObject* frame = PyEval_GetFrame();
    uint64_t site = 0;
    // The running frames, and their code, outlive the references that are dropped here.
    for (int depth = 0; frame != nullptr && depth < frames; ++depth) {
        frame = reinterpret_cast<PyFrameObject*>(owned(PyFrame_GetBack(frame)).ptr());
        if (frame == nullptr) break;
#if PY_VERSION_HEX >= 0x030b0000
        const int instruction = PyFrame_GetLasti(frame);
#else
        const int instruction = frame->f_lasti;
#endif
        site = site * 1'000'003 + reinterpret_cast<uintptr_t>(owned(PyFrame_GetCode(frame)).ptr());
        site = site * 1'000'003 + instruction;
    }
    return site;
}

/// The first argument of `apply` or `update`, which names a function.
std::string_view function_of(PythonArguments arguments) {
    if (arguments.size() < 2) throw py::type_error("expected a function's name and its operands");
    const char* name = PyUnicode_AsUTF8(arguments.front());
    if (name == nullptr) throw py::error_already_set();
    return name;
}

py::object apply_function(py::handle, PythonArguments arguments) {
    const std::string_view function = function_of(arguments);
    std::vector<Operand> operands;
    operands.reserve(arguments.size() - 1);
    for (const py::handle object : arguments.subspan(1)) operands.push_back(operand_of(object));
    const uint64_t site = call_site();
    if (const IdleDevice idle = borrow_idle_device();
        idle.device != nullptr && only_records(*idle.device, function, operands, site)) {
        return object_of(held(apply(*idle.device, function, operands, site)));
    }
    return object_of(
        compute_value([&](Device& device) { return apply(device, function, operands, site); }));
}

py::object update_array(py::handle self, PythonArguments arguments) {
    const NdArray& array = **find_value(self);
    const std::string_view function = function_of(arguments);
    const Operand operand = operand_of(arguments[1]);
    perform([&](Device&) { array.update(function, operand); });
    return py::none();
}

py::object queue_arithmetic(py::handle self, PythonArguments) {
    const NdArray& array = **find_value(self);
    perform([&](Device&) { array.compute(); });
    return py::none();
}

Value upload_buffer(const py::buffer& values) {
    const py::buffer_info info = values.request();
    if (PyBuffer_IsContiguous(info.view(), 'C') == 0)
        throw_input_error("the array is not contiguous");
    const DType dtype = dtype_of_buffer(values);
    return compute_value([&](Device& device) {
        const Array array =
            device.engine().allocate_pooled(dtype, Shape(info.shape.begin(), info.shape.end()));
        buffer_of(array).write(
            0, {static_cast<const std::byte*>(info.ptr), static_cast<size_t>(array.bytes())});
        return NdArray(device, array);
    });
}

py::object item_of(const NdArray& array) {
    if (array.size() != 1)
        throw_error<TypeError>("an array of shape {} is not one number", describe(array.shape()));
    const Number value = compute([&](Device&) { return download(array).number_at(0); });
    switch (kind_of(array.dtype())) {
        case DTypeKind::boolean: return py::bool_(value.real() != 0);
        case DTypeKind::unsigned_integer: return py::int_(static_cast<uint64_t>(value.real()));
        case DTypeKind::signed_integer: return py::int_(static_cast<int64_t>(value.real()));
        case DTypeKind::real: return py::float_(static_cast<double>(value.real()));
        case DTypeKind::complex: break;
    }
    return py::cast(std::complex<double>(value));
}

bool may_share_memory(const NdArray& a, const NdArray& b) {
    return a.shares_base_with(b) && (a.dtype() != b.dtype() || may_overlap(a.view(), b.view()));
}

void bind_views() {
    using Self = const NdArray&;
    add_attribute("shape", [](Self a) { return tuple_of(a.shape()); });
    add_attribute("strides", [](Self a) { return tuple_of(a.view().strides); });
    add_attribute("offset", [](Self a) { return py::int_(a.view().offset); });
    add_attribute("ndim", [](Self a) { return py::int_(a.shape().size()); });
    add_attribute("size", [](Self a) { return py::int_(a.size()); });
    add_attribute("dtype", [](Self a) { return py::cast(a.dtype()); });
    add_attribute("is_dense", [](Self a) { return py::bool_(a.view().is_dense()); });
    add_attribute("is_writable", [](Self a) { return py::bool_(a.is_writable()); });
    add_method("shares_base", [](Self a, Self b) { return a.shares_base_with(b); });
    add_method("may_overlap", may_share_memory);
    add_method("view", [](Self a, const Shape& shape, const Shape& strides, int64_t offset) {
        return held(a.viewed({shape, strides, offset}));
    });
    add_method("transpose",
               [](Self a, const std::vector<int>& axes) { return held(a.transposed(axes)); });
    add_method("broadcast_to",
               [](Self a, const Shape& shape) { return held(a.broadcast_to(shape)); });
    add_method("reinterpret", [](Self a, DType dtype) { return held(a.reinterpreted(dtype)); });
    add_method("get", get_item);
}

void bind_work() {
    using Self = const NdArray&;
    static PyMethodDef update_call = direct_call<update_array>("update");
    static PyMethodDef compute_call = direct_call<queue_arithmetic>("compute");
    add_method(update_call);
    add_method(compute_call);
    add_method("reshape", [](Self a, const Shape& shape) {
        if (a.view().is_dense()) return held(a.reshaped(shape));
        return compute_value([&](Device&) { return a.reshaped(shape); });
    });
    add_method("set", [](Self a, const py::sequence& entries, py::handle source) {
        const std::vector<Index> indices = indices_of(entries);
        const Operand operand = operand_of(source);
        perform([&](Device&) { a.set(indices, operand); });
    });
    add_method("gather", [](Self a, Self places) {
        return compute_value([&](Device&) { return a.gather(places); });
    });
    add_method("cast", [](Self a, DType dtype) {
        return compute_value([&](Device& device) { return NdArray(device, cast(a, dtype)); });
    });
    add_method("copy", [](Self a) { return compute_value([&](Device&) { return a.copy(); }); });
    add_method("roll", [](Self a, const Shape& shifts) {
        return compute_value([&](Device&) { return roll(a, shifts); });
    });
    add_method("flat_nonzero", [](Self a) {
        return compute([&](Device& device) { return value_of(device, flat_nonzero(a)); });
    });
    add_method("item", item_of);
    add_method("download", [](Self a) { return compute([&](Device&) { return download(a); }); });
}

void bind_makers(py::module_& module) {
    module.def("number",
               [](py::handle number, DType dtype) { return cast(plain_number(number), dtype); });
    module.def("upload", upload_buffer);
    static PyMethodDef apply_call = direct_call<apply_function>("apply");
    module.attr("apply") = py::reinterpret_steal<py::object>(PyCFunction_New(&apply_call, nullptr));
    module.def("empty", [](const Shape& shape, DType dtype) {
        return compute_value([&](Device& device) { return NdArray::empty(device, dtype, shape); });
    });
    module.def("full", [](const Shape& shape, DType dtype, py::handle value) {
        const Operand operand = operand_of(value);
        return compute_value([&](Device& device) { return full(device, dtype, shape, operand); });
    });
    module.def("positions", [](const Shape& shape, const Shape& strides, int64_t offset) {
        return compute_value([&](Device& device) {
            return NdArray(device, positions({shape, strides, offset}));
        });
    });
    module.def("concatenate", [](const std::vector<NdArray>& arrays, int axis) {
        return compute_value([&](Device&) { return concatenate(arrays, axis); });
    });
}

std::map<std::string, int64_t> usage_of(Device& device) {
    Engine& engine = device.engine();
    return {{"bytes", device.memory_in_use()},
            {"peak_bytes", device.peak_memory()},
            {"buffers", engine.pool().buffers_made()},
            {"kernels", engine.kernels_made()},
            {"launches", engine.context()->launches()}};
}

}  // namespace

Operand operand_of(py::handle object) {
    if (const Value* array = find_value(object)) return **array;
    static const py::handle number_type = py::type::of<Expr>();
    // A copy of the node, since the device's thread may compute a number in place.
    if (py::type::handle_of(object).is(number_type))
        return Expr(std::make_shared<ExprNode>(*object.cast<const Expr&>().node()));
    return plain_number(object);
}

void bind_arrays(py::module_& module) {
    const py::class_<Expr> number(module, "Number");
    module.attr("Value") = value_type();
    bind_views();
    bind_work();
    bind_makers(module);
    module.def("functions", function_names);
    module.def("dtypes", [] {
        std::vector<std::string_view> names(dtype_count);
        std::ranges::transform(dtype_table, names.begin(), &DTypeInfo::name);
        return names;
    });
    module.def("promoted", promoted);
    module.def("usage", [] { return on_device(usage_of); });
    module.def("finish", [] {
        perform([](Device& device) {
            compute_pending(device);
            device.finish();
        });
    });
}

}  // namespace runnel::python
