#include "python/bindings.hpp"
#include "python/ranks.hpp"
#include "runnel/cluster/ranks.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::python {

void bind_factor(py::module_& module);
void bind_primitives(py::module_& module);
void bind_products(py::module_& module);
void bind_spectral(py::module_& parent);
void bind_random(py::module_& module);
void bind_signals(py::module_& module);

namespace {

/// Raises an exception of this Python class for each `Refusal` that is thrown.
template <typename Refusal>
void bind_refusal(py::handle python_class) {
    static const py::handle raised = python_class;
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const Refusal& refusal) {
            PyErr_SetObject(raised.ptr(), message_text(refusal.what()).ptr());
        }
    });
}

void bind_errors(py::module_& module) {
    // pybind11 tries the last registered exception first, so the base class goes first.
    const py::handle error = py::register_exception<Error>(module, "Error");
    py::register_exception<InputError>(module, "InputError",
                                       py::make_tuple(error, py::handle(PyExc_ValueError)));
    py::register_exception<RunError>(module, "RunError",
                                     py::make_tuple(error, py::handle(PyExc_RuntimeError)));
    const py::object input_error = module.attr("InputError");
    bind_refusal<InputError>(input_error);
    const auto subclass = [&](const char* name, py::handle builtin) {
        const py::object type = py::module_::import("builtins").attr("type");
        module.attr(name) = type(name, py::make_tuple(input_error, builtin), py::dict());
    };
    const py::object linalg_error = py::module_::import("numpy.linalg").attr("LinAlgError");
    subclass("IndexError", PyExc_IndexError);
    subclass("TypeError", PyExc_TypeError);
    subclass("OverflowError", PyExc_OverflowError);
    subclass("LinAlgError", linalg_error);
    bind_refusal<IndexError>(module.attr("IndexError"));
    bind_refusal<TypeError>(module.attr("TypeError"));
    bind_refusal<OverflowError>(module.attr("OverflowError"));
    bind_refusal<LinAlgError>(module.attr("LinAlgError"));
    // A script cannot go on from this, so `except Exception` must not catch it.
    py::register_exception<PeerFailure>(module, "PeerFailure", PyExc_BaseException);
    bind_refusal<PeerInterrupt>(PyExc_KeyboardInterrupt);
    for (const char* name : {"Error", "InputError", "RunError"})
        module.attr(name).attr("__module__") = "runnel";
    for (const char* name : {"IndexError", "TypeError", "OverflowError", "LinAlgError"})
        module.attr(name).attr("__module__") = "runnel._core";
}

py::buffer_info buffer_info_of(HostArray& array) {
    return {reinterpret_cast<uint8_t*>(array.bytes().data()), std::ssize(array.bytes())};
}

std::vector<std::string> device_labels() {
    std::vector<std::string> labels;
    run_job([&] { labels = device_names(); });
    return labels;
}

}  // namespace

py::str message_text(const std::string& message) {
    return py::bytes(message).attr("decode")("utf-8", "replace");
}

DType dtype_of_buffer(const py::buffer& values) {
    return parse_dtype(py::str(values.attr("dtype")).cast<std::string>());
}

HostArray host_array_of(const py::buffer& values) {
    const py::buffer_info info = values.request();
    HostArray array(dtype_of_buffer(values), Shape(info.shape.begin(), info.shape.end()));
    if (PyBuffer_ToContiguous(array.bytes().data(), info.view(), std::ssize(array.bytes()), 'C') !=
        0) {
        throw py::error_already_set();
    }
    return array;
}

PYBIND11_MODULE(_core, module) {
    module.attr("version") = RUNNEL_VERSION;
    bind_errors(module);
    py::class_<HostArray>(module, "HostArray", py::buffer_protocol())
        .def_buffer(buffer_info_of)
        .def_property_readonly("shape", &HostArray::shape)
        .def_property_readonly("dtype", &HostArray::dtype);
    module.def("shut_down", shut_down);
    module.def("place_among_ranks", place_among_ranks);
    module.def("has_joined_ranks", has_joined_ranks);
    module.def("end_ranks_at_exit", end_ranks_at_exit);
    module.def("devices", device_labels);
    module.def("open_device", [](const std::optional<std::string>& choice) {
        std::string label;
        run_job([&] { label = the_device(choice).name(); });
        return label;
    });
    bind_arrays(module);
    bind_factor(module);
    bind_ops(module);
    bind_primitives(module);
    bind_products(module);
    bind_random(module);
    bind_signals(module);
    bind_sketches(module);
    bind_spectral(module);
}

}  // namespace runnel::python
