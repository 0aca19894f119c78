#include "runnel/sketch/plan/slabs.hpp"

#include <algorithm>

#include "runnel/core/shape.hpp"

namespace runnel {

int64_t min_window_rows(int64_t halo) {
    return std::max(4 * halo, 2 * halo + 1);
}

std::vector<Slab> plan_slabs(int64_t rows, int64_t halo, std::optional<int64_t> window_rows,
                             int64_t max_rows) {
    std::vector<Slab> slabs;
    const auto cut = [&](int64_t first, int64_t end, bool on_seam) {
        if (first == end) return;
        const int64_t even = ceil_div(end - first, ceil_div(end - first, max_rows));
        for (int64_t row = first; row < end; row += even) {
            slabs.push_back({row, std::min(even, end - row), on_seam});
        }
    };
    const int64_t seam_rows = window_rows ? halo : 0;
    if (window_rows) max_rows = std::min(max_rows, *window_rows - 2 * halo);
    cut(0, seam_rows, true);
    cut(rows - seam_rows, rows, true);
    cut(seam_rows, rows - seam_rows, false);
    return slabs;
}

}  // namespace runnel
