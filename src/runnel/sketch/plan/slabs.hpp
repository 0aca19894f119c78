#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace runnel {

/// The rows that one launch writes.
struct Slab {
    int64_t first_row = 0;
    int64_t rows = 0;
    /// Its halo runs off the grid, so windowed fields are read from a copy of both ends.
    bool on_seam = false;
};

/// The least rows that a window must hold for a kernel that reads `halo` rows to each side.
int64_t min_window_rows(int64_t halo);

/// Cuts `rows` into launches of at most `max_rows`, each of which fits a window with its halo.
std::vector<Slab> plan_slabs(int64_t rows, int64_t halo, std::optional<int64_t> window_rows,
                             int64_t max_rows);

}  // namespace runnel
