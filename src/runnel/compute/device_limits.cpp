#include "runnel/compute/device_limits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runnel/core/shape.hpp"

namespace runnel {

int64_t window_bytes(const gl::Capabilities& device) {
    return device.limits.storage_block_bytes / 16 * 16 - device.limits.storage_alignment;
}

int64_t largest_buffer_bytes(const gl::Capabilities& device) {
    const int64_t driver_limit =
        device.quirks.buffers_under_4gib ? (int64_t{1} << 32) - 4096 : int64_t{1} << 40;
    return device.memory_bytes > 0 ? std::min(device.memory_bytes, driver_limit) : driver_limit;
}

int64_t largest_packed_bytes(const gl::Capabilities& device, int64_t cell_bytes) {
    // Shaders index cells with 32-bit integers, and llvmpipe a texture's bytes too.
    constexpr int64_t max_cells = (int64_t{1} << 31) - 4;
    constexpr int64_t max_software_bytes = (int64_t{1} << 31) - (int64_t{1} << 26);
    const int64_t side = device.limits.texture_size;
    const int64_t bytes = std::min(4 * side * side, max_cells) * cell_bytes;
    return device.software ? std::min(bytes, max_software_bytes) : bytes;
}

bool emulates_doubles(const gl::Capabilities& device, DType dtype) {
    return device.quirks.emulated_doubles && real_dtype(dtype) == DType::float64;
}

// The texture is nearly square, and a power of two wide so that shaders find a texel by shifting.
std::array<int, 2> packed_extent(int64_t cells) {
    const int64_t texels = std::max<int64_t>(1, ceil_div(cells, 4));
    const auto width = static_cast<int>(
        std::bit_ceil(static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(texels))))));
    return {width, static_cast<int>(ceil_div(texels, width))};
}

}  // namespace runnel
