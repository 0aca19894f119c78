#pragma once

#include "runnel/compute/device.hpp"

namespace runnel {

enum class ConvolveMode { full, same, valid };
enum class ConvolveMethod {
    /// Direct, except that a large single-precision kernel uses FFTs and waits for the device. A
    /// NaN or a huge value affects only the outputs that depend on it.
    automatic,
    direct,
    separable,  ///< As a column and then a row. It reads the kernel on the host to find them.
    fft,        ///< One NaN spoils every output, and all errors follow the largest value.
};

/// What becomes of an integer result that does not fit. One of 64 bits always wraps.
enum class ConvolveOverflow { refuse, wrap };

/// `scipy.signal.convolve`, for two arrays of one or of two axes.
Array convolve(Device& device, const Array& array, const Array& kernel,
               ConvolveMode mode = ConvolveMode::full,
               ConvolveMethod method = ConvolveMethod::automatic,
               ConvolveOverflow overflow = ConvolveOverflow::refuse);

}  // namespace runnel
