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
    if (!PyLong_Check(entry.ptr())) return entry.cast<const NdArray&>();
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

Value apply_function(std::string_view function, const py::args& objects) {
    std::vector<Operand> operands;
    operands.reserve(objects.size());
    for (const py::handle object : objects) operands.push_back(operand_of(object));
    const uint64_t site = call_site();
    if (const IdleDevice idle = borrow_idle_device();
        idle.device != nullptr && only_records(*idle.device, function, operands, site)) {
        return held(apply(*idle.device, function, operands, site));
    }
    return compute_value([&](Device& device) { return apply(device, function, operands, site); });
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

void bind_views(py::class_<NdArray, Value>& value) {
    using Self = const NdArray&;
    value.def_property_readonly("shape", [](Self a) { return tuple_of(a.shape()); })
        .def_property_readonly("strides", [](Self a) { return tuple_of(a.view().strides); })
        .def_property_readonly("offset", [](Self a) { return a.view().offset; })
        .def_property_readonly("ndim", [](Self a) { return a.shape().size(); })
        .def_property_readonly("size", &NdArray::size)
        .def_property_readonly("dtype", &NdArray::dtype)
        .def_property_readonly("is_dense", [](Self a) { return a.view().is_dense(); })
        .def_property_readonly("is_writable", &NdArray::is_writable)
        .def("shares_base", &NdArray::shares_base_with)
        .def("may_overlap", may_share_memory)
        .def("view",
             [](Self a, const Shape& shape, const Shape& strides, int64_t offset) {
                 return held(a.viewed({shape, strides, offset}));
             })
        .def("transpose",
             [](Self a, const std::vector<int>& axes) { return held(a.transposed(axes)); })
        .def("broadcast_to", [](Self a, const Shape& shape) { return held(a.broadcast_to(shape)); })
        .def("reinterpret", [](Self a, DType dtype) { return held(a.reinterpreted(dtype)); })
        .def("get", get_item);
}

void bind_work(py::class_<NdArray, Value>& value) {
    using Self = const NdArray&;
    value
        .def("reshape",
             [](Self a, const Shape& shape) {
                 return compute_value([&](Device&) { return a.reshaped(shape); });
             })
        .def("set",
             [](Self a, const py::sequence& entries, py::handle source) {
                 const std::vector<Index> indices = indices_of(entries);
                 const Operand operand = operand_of(source);
                 perform([&](Device&) { a.set(indices, operand); });
             })
        .def("update",
             [](Self a, std::string_view function, py::handle other) {
                 const Operand operand = operand_of(other);
                 perform([&](Device&) { a.update(function, operand); });
             })
        .def("gather",
             [](Self a, Self places) {
                 return compute_value([&](Device&) { return a.gather(places); });
             })
        .def("cast",
             [](Self a, DType dtype) {
                 return compute_value(
                     [&](Device& device) { return NdArray(device, cast(a, dtype)); });
             })
        .def("copy", [](Self a) { return compute_value([&](Device&) { return a.copy(); }); })
        .def("roll",
             [](Self a, const Shape& shifts) {
                 return compute_value([&](Device&) { return roll(a, shifts); });
             })
        .def("flat_nonzero",
             [](Self a) {
                 return compute([&](Device& device) { return value_of(device, flat_nonzero(a)); });
             })
        .def("compute", [](Self a) { perform([&](Device&) { a.compute(); }); })
        .def("item", item_of)
        .def("download", [](Self a) { return compute([&](Device&) { return download(a); }); });
}

void bind_makers(py::module_& module) {
    module.def("number",
               [](py::handle number, DType dtype) { return cast(plain_number(number), dtype); });
    module.def("upload", upload_buffer);
    module.def("apply", apply_function);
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
    static const py::handle value_type = py::type::of<NdArray>();
    static const py::handle number_type = py::type::of<Expr>();
    const py::handle type = py::type::handle_of(object);
    if (type.is(value_type)) return object.cast<const NdArray&>();
    // A copy of the node, since the device's thread may compute a number in place.
    if (type.is(number_type))
        return Expr(std::make_shared<ExprNode>(*object.cast<const Expr&>().node()));
    return plain_number(object);
}

void bind_arrays(py::module_& module) {
    const py::class_<Expr> number(module, "Number");
    py::class_<NdArray, Value> value(module, "Value");
    bind_views(value);
    bind_work(value);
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
