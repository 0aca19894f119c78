#pragma once

#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/random.hpp"

namespace runnel {

/// The value for a uvec2, with the low word first.
inline UniformValue words_of(uint64_t number) {
    return std::array{number & UINT32_MAX, number >> 32U};
}

/// A kernel of shaders/ops/primitives that includes random_stream.glsl, with its stream set.
inline ArrayKernel random_kernel(Device& device, const std::string& file,
                                 const RandomOptions& options) {
    ArrayKernel kernel(device, "ops/primitives/" + file);
    kernel.set("seed", words_of(options.seed))
        .set("moment", std::array{options.step, options.stream});
    return kernel;
}

}  // namespace runnel
