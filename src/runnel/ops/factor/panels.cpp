#include "runnel/ops/factor/panels.hpp"

#include <algorithm>
#include <bit>

namespace runnel::factor {
namespace {

constexpr int64_t max_rows_per_thread = 16;

/// An NVIDIA multiprocessor has 128 registers for each of 512 threads, of which half hold a panel.
/// Less is known of other devices.
bool has_large_groups(const gl::Capabilities& device) {
    return device.hardware.registers >= gl::reference_registers &&
           device.features.shuffle_lanes >= 32;
}

int64_t to_power_of_two(int64_t count) {
    return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count)));
}

}  // namespace

int64_t team_for(int64_t rows, int64_t max_team) {
    return std::clamp<int64_t>(to_power_of_two(rows), 4, max_team);
}

int64_t cells_per_thread(const gl::Capabilities& device, DType dtype) {
    return (has_large_groups(device) ? 256 : 128) / size_of(dtype);
}

PanelLayout lay_out_panel(const gl::Capabilities& device, const Matrices& a, int64_t first,
                          int64_t max_width) {
    const int64_t max_team = has_large_groups(device) ? 512 : 256;
    const int64_t cells = cells_per_thread(device, a.dtype());
    const int64_t team = team_for(a.rows, max_team);
    const int64_t per_thread = to_power_of_two(ceil_div(a.rows - first, team));
    if (per_thread > std::min(cells, max_rows_per_thread)) return {team, 0, 1};
    return {team, per_thread, std::min({team, max_width, cells / per_thread})};
}

int64_t first_half(int64_t size, int64_t leaf) {
    return size > leaf ? ceil_div(size, 2 * leaf) * leaf : size / 2;
}

}  // namespace runnel::factor
