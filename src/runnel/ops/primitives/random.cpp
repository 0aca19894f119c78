#include "runnel/ops/primitives/random.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/primitives/random_kernel.hpp"

namespace runnel {
namespace {

Array random_array(Device& device, const Shape& shape, const RandomOptions& options, bool normal) {
    if (options.dtype != DType::float32 && options.dtype != DType::float64) {
        throw_error<TypeError>("random numbers are float32 or float64, not {}",
                               name_of(options.dtype));
    }
    return unpack(device, random_kernel(device, "random.glsl", options)
                              .slot("DOUBLE", flag(options.dtype == DType::float64))
                              .slot("NORMAL", flag(normal))
                              .each(options.dtype, shape, 8, options.backend));
}

}  // namespace

Array random_uniform(Device& device, const Shape& shape, const RandomOptions& options) {
    return random_array(device, shape, options, false);
}

Array random_normal(Device& device, const Shape& shape, const RandomOptions& options) {
    return random_array(device, shape, options, true);
}

Array philox(Device& device, const Array& counters, uint64_t key, Backend backend) {
    if (!is_integer(counters.dtype()) || counters.shape().empty() || counters.shape().back() != 4) {
        throw_input_error("philox: counters are rows of 4 integers, not {} of {}",
                          describe(counters.shape()), name_of(counters.dtype()));
    }
    ArrayKernel kernel(device, "ops/primitives/philox.glsl");
    if (size_of(counters.dtype()) == 8) kernel.alarm("philox: a counter does not fit 32 bits");
    return unpack(device, kernel.slot("SIGNED", flag(counters.dtype() == DType::int64))
                              .gather("x", counters)
                              .set("key", words_of(key))
                              .each(DType::uint32, counters.shape(), 8, backend));
}

}  // namespace runnel
