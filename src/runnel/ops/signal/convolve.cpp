#include "runnel/ops/signal/convolve.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/signal/convolution.hpp"
#include "runnel/ops/signal/fft.hpp"

namespace runnel {
namespace {

convolution::Window window_of(const convolution::Pair& array, const convolution::Pair& kernel,
                              ConvolveMode mode) {
    if (mode == ConvolveMode::valid && (array[0] - kernel[0]) * (array[1] - kernel[1]) < 0) {
        throw_input_error(
            "convolve: in valid mode, one array must be as large as the other along every axis");
    }
    convolution::Window window{};
    for (size_t axis = 0; axis < 2; ++axis) {
        const int64_t full = array[axis] + kernel[axis] - 1;
        window.extent[axis] = mode == ConvolveMode::full ? full
                              : mode == ConvolveMode::same
                                  ? array[axis]
                                  : std::abs(array[axis] - kernel[axis]) + 1;
        window.origin[axis] = (full - window.extent[axis]) / 2;
    }
    return window;
}

}  // namespace

Array convolve(Device& device, const Array& array, const Array& kernel, ConvolveMode mode,
               ConvolveMethod method, ConvolveOverflow overflow) {
    using namespace convolution;
    const size_t axes = array.shape().size();
    if (axes < 1 || axes > 2 || kernel.shape().size() != axes || array.size() == 0 ||
        kernel.size() == 0) {
        throw_input_error(
            "convolve: the arrays are {} and {}; both need one axis, or both two, and elements",
            describe(array.shape()), describe(kernel.shape()));
    }
    const DType dtype = promoted(array.dtype(), kernel.dtype());
    const auto matrix = [&](const Array& values) {
        const Array typed = as_dtype(device, values, dtype);
        return axes == 2 ? typed : typed.reshaped({1, values.size()});
    };
    Array large = matrix(array);
    Array small = matrix(kernel);
    const auto window = window_of(extent_of(large), extent_of(small), mode);
    const bool single = real_dtype(dtype) == DType::float32;
    const bool rounds = method == ConvolveMethod::separable || method == ConvolveMethod::fft;
    if (rounds && !is_inexact(dtype)) {
        throw_error<TypeError>(
            "convolve: the {} method would round integers; use direct, or convert them to floats",
            method == ConvolveMethod::fft ? "fft" : "separable");
    }
    if (method != ConvolveMethod::separable && small.size() > large.size()) std::swap(small, large);
    const bool transforms = method == ConvolveMethod::automatic && single &&
                            small.size() > max_direct_taps &&
                            std::ranges::max(extent_of(large)) < longest_fft / 4;
    const Array result = transforms ? by_guarded_fft(device, large, small, window)
                         : method == ConvolveMethod::fft ? by_fft(device, large, small, window)
                         : method == ConvolveMethod::separable
                             ? separable(device, large, kernel.reshaped(small.shape()), window)
                             : direct(device, large, small, window, overflow);
    return axes == 2 ? result : result.reshaped({result.size()});
}

}  // namespace runnel
