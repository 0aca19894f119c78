#pragma once

#include <pybind11/complex.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/gpu_thread.hpp"
#include "runnel/core/host_array.hpp"

// runnel/_core.pyi has the Python types of everything that these functions bind.

namespace runnel::python {

namespace py = pybind11;

/// Decodes a message leniently, since it may quote a file that is not UTF-8.
py::str message_text(const std::string& message);

void bind_arrays(py::module_& module);
void bind_sketches(py::module_& module);

DType dtype_of_buffer(const py::buffer& values);

/// Copies a NumPy array of one of Runnel's dtypes. The buffer protocol keeps the
/// module free of any one version of NumPy.
HostArray host_array_of(const py::buffer& values);

}  // namespace runnel::python
