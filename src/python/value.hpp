#pragma once

#include <pybind11/pybind11.h>

#include <span>

#include "runnel/ops/array/ndarray.hpp"

// The Python type that holds an NdArray. A pybind11 class would look up its type and its instance
// in hash tables at each use, which is a fifth of the cost of `a + b` on small arrays.

namespace runnel::python {

namespace py = pybind11;

/// What a Python array holds. Make one with `held`, within the job that makes the array.
using Value = std::shared_ptr<NdArray>;

/// The class `_core.Value`.
py::handle value_type();
py::object object_of(Value value);
/// Null if the object is no `_core.Value`.
const Value* find_value(py::handle object);

/// Gives the class a method, with pybind11's conversion of its arguments.
template <typename Function>
void add_method(const char* name, Function function) {
    value_type().attr(name) =
        py::cpp_function(std::move(function), py::name(name), py::is_method(value_type()));
}

/// Sets Python's error from the exception that is being handled, as pybind11 would.
void raise_in_python();

using PythonArguments = std::span<PyObject* const>;

/// Calls `function(self, arguments)` with no conversions, for what programs call in tight loops.
template <py::object (*function)(py::handle, PythonArguments)>
PyMethodDef direct_call(const char* name) {
    const auto call = [](PyObject* self, PyObject* const* first, Py_ssize_t count) -> PyObject* {
        try {
            return function(self, {first, static_cast<size_t>(count)}).release().ptr();
        } catch (...) {
            raise_in_python();
            return nullptr;
        }
    };
    return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(+call)), METH_FASTCALL,
            nullptr};
}

/// Gives the class a method from `direct_call`, which must live as long as the process.
void add_method(PyMethodDef& method);

/// Gives the class a read-only attribute, whose value is the Python object that a lambda with no
/// captures makes from the NdArray.
template <typename Getter>
void add_attribute(const char* name, Getter) {
    const auto read = [](PyObject* self, void*) -> PyObject* {
        try {
            return Getter()(**find_value(self)).release().ptr();
        } catch (...) {
            raise_in_python();
            return nullptr;
        }
    };
    static PyGetSetDef attribute{name, read, nullptr, nullptr, nullptr};
    value_type().attr(name) = py::reinterpret_steal<py::object>(
        PyDescr_NewGetSet(reinterpret_cast<PyTypeObject*>(value_type().ptr()), &attribute));
}

}  // namespace runnel::python

template <>
struct pybind11::detail::type_caster<runnel::python::Value> {
    PYBIND11_TYPE_CASTER(runnel::python::Value, const_name("Value"));

    bool load(handle source, bool) {
        const runnel::python::Value* found = runnel::python::find_value(source);
        if (found != nullptr) value = *found;
        return found != nullptr;
    }
    static handle cast(runnel::python::Value source, return_value_policy, handle) {
        return runnel::python::object_of(std::move(source)).release();
    }
};

/// An NdArray only comes from Python. One that goes there must be a `Value`.
template <>
struct pybind11::detail::type_caster<runnel::NdArray> {
    static constexpr auto name = const_name("Value");
    template <typename>
    using cast_op_type = const runnel::NdArray&;

    bool load(handle source, bool) {
        value = runnel::python::find_value(source);
        return value != nullptr;
    }
    operator const runnel::NdArray&() const { return **value; }

    const runnel::python::Value* value = nullptr;
};
