#pragma once

#include <pybind11/complex.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/gpu_thread.hpp"
#include "python/value.hpp"
#include "runnel/compute/transfer.hpp"

// runnel/_core has the Python types of everything that these functions bind.

namespace runnel::python {

/// Decodes a message leniently, since it may quote a file that is not UTF-8.
py::str message_text(const std::string& message);

void bind_arrays(py::module_& module);
void bind_ops(py::module_& module);
void bind_sketches(py::module_& module);

inline Value value_of(Device& device, const Array& array) {
    return held(NdArray(device, unpack(device, array)));
}

/// A `Value`, a typed number from `_core.number`, or one of Python's own numbers.
Operand operand_of(py::handle object);

/// Like `on_device`, for work on arrays, which Ctrl-C may stop between launches. An error that its
/// kernels find is thrown here, not by some later call.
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

/// `compute`, for work that has no result.
template <typename Work>
void perform(const Work& work) {
    compute([&](Device& device) {
        work(device);
        return true;
    });
}

/// `compute`, for work that returns an NdArray.
template <typename Work>
Value compute_value(const Work& work) {
    return compute([&](Device& device) { return held<NdArray>(work(device)); });
}

DType dtype_of_buffer(const py::buffer& values);

/// Copies a NumPy array of one of Runnel's dtypes. The buffer protocol keeps the
/// module free of any one version of NumPy.
HostArray host_array_of(const py::buffer& values);

}  // namespace runnel::python

/// A dtype crosses to and from Python as its name.
template <>
struct pybind11::detail::type_caster<runnel::DType> {
    PYBIND11_TYPE_CASTER(runnel::DType, const_name("str"));

    bool load(handle source, bool) {
        value = runnel::parse_dtype(source.cast<std::string_view>());
        return true;
    }
    static handle cast(runnel::DType dtype, return_value_policy, handle) {
        return str(name_of(dtype).data(), name_of(dtype).size()).release();
    }
};
