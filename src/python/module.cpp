#include "python/bindings.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::python {
namespace {

void bind_errors(py::module_& module) {
    // pybind11 tries the last registered exception first, so the base class goes first.
    const py::handle error = py::register_exception<Error>(module, "Error");
    py::register_exception<InputError>(module, "InputError",
                                       py::make_tuple(error, py::handle(PyExc_ValueError)));
    py::register_exception<RunError>(module, "RunError",
                                     py::make_tuple(error, py::handle(PyExc_RuntimeError)));
    static const py::handle input_error = module.attr("InputError");
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const InputError& refusal) {
            PyErr_SetObject(input_error.ptr(), message_text(refusal.what()).ptr());
        }
    });
    for (const char* name : {"Error", "InputError", "RunError"})
        module.attr(name).attr("__module__") = "runnel";
}

py::buffer_info buffer_info_of(HostArray& array) {
    return visit_dtype(array.dtype(), [&]<typename Element>(Element) {
        return py::buffer_info(array.values<Element>().data(), array.size());
    });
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
        .def_property_readonly("dtype",
                               [](const HostArray& array) { return name_of(array.dtype()); });
    module.def("shut_down", shut_down);
    module.def("devices", device_labels);
    module.def("open_device", [](const std::optional<std::string>& choice) {
        std::string label;
        run_job([&] { label = the_device(choice).name(); });
        return label;
    });
    bind_arrays(module);
    bind_sketches(module);
}

}  // namespace runnel::python
