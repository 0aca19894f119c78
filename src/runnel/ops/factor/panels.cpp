#include "runnel/ops/factor/panels.hpp"

#include <bit>

#include "runnel/core/fail.hpp"

namespace runnel::factor {
namespace {

constexpr int64_t max_rows_per_thread = 16;

int64_t knob(const char* name, int64_t usual) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::atoi(text) : usual;
}

/// An NVIDIA multiprocessor has 128 registers for each of 512 threads, of which half hold a panel.
/// Less is known of other devices.
bool has_large_groups(const gl::Capabilities& device) {
    return device.features.shuffles_in_warps;
}

void require_within_loop_cap(const gl::Capabilities& device, int64_t rows, int64_t team) {
    // A tall column is read in three loops.
    const int64_t max_rows = (gl::capped_loop_passes + 1) / 4 * team;
    if (device.quirks.loop_cap && rows > max_rows) {
        throw_input_error(
            "the matrix is too tall to factor: it has {} rows, and this driver allows {}", rows,
            max_rows);
    }
}

}  // namespace

int64_t team_for(int64_t rows, int64_t max_team) {
    for (const int64_t team : {4, 16, 64}) {
        if (rows <= team) return std::min(team, max_team);
    }
    return max_team;
}

int64_t cells_per_thread(const gl::Capabilities& device, DType dtype) {
    return (has_large_groups(device) ? knob("K_BYTES", 256) : 128) / size_of(dtype);
}

PanelLayout lay_out_panel(const gl::Capabilities& device, const Matrices& a, int64_t first,
                          int64_t max_width) {
    const bool is_large = has_large_groups(device);
    const int64_t cells = cells_per_thread(device, a.dtype());
    const int64_t team = team_for(a.rows, is_large ? knob("K_TEAM", 512) : 256);
    const int64_t tall_team = is_large ? 1024 : 256;
    const auto per_thread =
        static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(ceil_div(a.rows - first, team))));
    if (per_thread > std::min(cells, max_rows_per_thread)) {
        require_within_loop_cap(device, a.rows, tall_team);
        return {tall_team, 0, 1, tall_team};
    }
    const int64_t update_team = a.rows > 1024 ? knob("K_UPDATE", tall_team) : team_for(a.rows, 256);
    return {team, per_thread, std::min({team, max_width, cells / per_thread}), update_team};
}

int64_t panel_reach(const Matrices& a, IndexRange block) {
    return a.columns - block.first <= block_width ? a.columns : block.end();
}

int64_t first_half(int64_t size, int64_t leaf) {
    return size > leaf ? ceil_div(size, 2 * leaf) * leaf : size / 2;
}

}  // namespace runnel::factor
