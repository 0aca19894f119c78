#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

namespace runnel {

/// Element i is the first draw of cell i in a sketch's pass with this `stream`, at this `step`.
/// With both at 0, that is the sketch's first `[[init]]` pass.
struct RandomOptions {
    /// float32 or float64.
    DType dtype = DType::float32;
    uint64_t seed = 0;
    uint32_t step = 0;
    uint32_t stream = 0;
    Backend backend = Backend::automatic;
};

/// Uniform numbers in [0, 1), with the same bits on every device.
Array random_uniform(Device& device, const Shape& shape, const RandomOptions& options = {});
/// Standard normal numbers, which agree between devices up to rounding.
Array random_normal(Device& device, const Shape& shape, const RandomOptions& options = {});

/// Runs the underlying generator, Philox4x32-10. The last axis of `counters` has 4 words. The low
/// half of `key` is the key's first word.
Array philox(Device& device, const Array& counters, uint64_t key,
             Backend backend = Backend::automatic);

}  // namespace runnel
