#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

enum class ConvolveMode { full, same, valid };
enum class ConvolveMethod {
    automatic,  ///< By FFT for a large kernel in single precision, and otherwise direct.
    direct,
    separable,  ///< As a column and then a row. It reads the kernel on the host to find them.
    fft,
};

/// `scipy.signal.convolve`, for two arrays of one or of two axes.
Array convolve(Device& device, const Array& array, const Array& kernel,
               ConvolveMode mode = ConvolveMode::full,
               ConvolveMethod method = ConvolveMethod::automatic);

}  // namespace runnel
