// Fourier transforms and convolution, with NumPy's options.
#include "python/bindings.hpp"
#include "runnel/ops/signal/convolve.hpp"
#include "runnel/ops/signal/fft.hpp"

namespace runnel::python {
namespace {

Value transform_axes(int kind, const NdArray& array,
                     const std::vector<std::pair<int, std::optional<int64_t>>>& lengths, int norm) {
    std::vector<FftAxis> axes;
    axes.reserve(lengths.size());
    for (const auto& [axis, length] : lengths) axes.push_back({axis, length});
    return compute([&](Device& device) {
        return value_of(device, fourier_transform(device, static_cast<FftKind>(kind), array.array(),
                                                  axes, static_cast<FftNorm>(norm)));
    });
}

/// NumPy sums directly and lets integers wrap.
Value convolve_directly(const NdArray& array, const NdArray& kernel, int mode) {
    return compute([&](Device& device) {
        return value_of(
            device, convolve(device, array.array(), kernel.array(), static_cast<ConvolveMode>(mode),
                             ConvolveMethod::direct, ConvolveOverflow::wrap));
    });
}

}  // namespace

void bind_signals(py::module_& module) {
    py::module_ signals = module.def_submodule("signals");
    signals.def("transform", transform_axes);
    signals.def("convolve", convolve_directly);
}

}  // namespace runnel::python
