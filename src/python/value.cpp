#include "python/value.hpp"

#include <array>

namespace runnel::python {
namespace {

struct ValueObject {
    PyObject head;
    Value value;
};

Value& value_in(PyObject* object) {
    return reinterpret_cast<ValueObject*>(object)->value;
}

PyTypeObject* type_object() {
    return reinterpret_cast<PyTypeObject*>(value_type().ptr());
}

void destroy_value(PyObject* object) {
    std::destroy_at(&value_in(object));
    PyObject_Free(object);
    value_type().dec_ref();
}

py::handle make_value_type() {
    std::array slots{PyType_Slot{Py_tp_dealloc, reinterpret_cast<void*>(destroy_value)},
                     PyType_Slot{}};
    PyType_Spec spec{"runnel._core.Value", sizeof(ValueObject), 0,
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots.data()};
    PyObject* type = PyType_FromSpec(&spec);
    if (type == nullptr) throw py::error_already_set();
    return type;
}

}  // namespace

py::handle value_type() {
    static const py::handle type = make_value_type();
    return type;
}

py::object object_of(Value value) {
    PyObject* object = PyObject_New(PyObject, type_object());
    if (object == nullptr) throw py::error_already_set();
    std::construct_at(&value_in(object), std::move(value));
    return py::reinterpret_steal<py::object>(object);
}

const Value* find_value(py::handle object) {
    return Py_TYPE(object.ptr()) == type_object() ? &value_in(object.ptr()) : nullptr;
}

void raise_in_python() {
    const std::exception_ptr thrown = std::current_exception();
    // Python ends a thread by unwinding it with no C++ exception, which must not be stopped.
    if (!thrown) throw;
    // pybind11 runs its translators only on what one of its own functions throws.
    const py::cpp_function rethrow([&thrown] { std::rethrow_exception(thrown); });
    PyObject_CallNoArgs(rethrow.ptr());
}

void add_method(PyMethodDef& method) {
    value_type().attr(method.ml_name) =
        py::reinterpret_steal<py::object>(PyDescr_NewMethod(type_object(), &method));
}

}  // namespace runnel::python
