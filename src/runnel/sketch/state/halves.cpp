#include "runnel/sketch/state/halves.hpp"

#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/ops/primitives/reductions.hpp"

namespace runnel {
namespace {

Array converted_to(DType dtype, Device& device, const Array& array) {
    return ArrayKernel(device, "sketch/state/convert_half.glsl")
        .slot("ENCODES", flag(dtype == DType::uint16))
        .slot("PACKSTONEAREST",
              flag(device.engine().capabilities().features.packs_halves_to_nearest))
        .stream("x", array)
        .each(dtype, array.shape());
}

}  // namespace

Array to_halves(Device& device, const Array& floats) {
    return converted_to(DType::uint16, device, floats);
}

Array from_halves(Device& device, const Array& halves) {
    return converted_to(DType::float32, device, halves);
}

void require_half_range(Device& device, const Array& floats, std::string_view field) {
    if (floats.size() == 0) return;
    const Expr sizes = where(call("isfinite", {floats}), abs(Expr(floats)), 0.0);
    require_half_range(download(device, amax(device, sizes)), field);
}

void require_half_range(const HostArray& floats, std::string_view field) {
    constexpr float rounds_to_infinity = 65520;
    constexpr float rounds_to_zero = 0x1p-25F;
    float largest = 0;
    for (const float value : floats.values<float>()) {
        if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
    }
    if (largest == 0 || (largest > rounds_to_zero && largest < rounds_to_infinity)) return;
    throw_input_error(
        "the values for '{}' reach {:g}, and its half storage holds sizes from 6e-8 to 65504; "
        "scale them, or use full storage",
        field, largest);
}

}  // namespace runnel
