#pragma once

#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// How a neighbors pass cuts space into bins that are at least a cutoff wide. Each axis of the
/// table wraps, so it holds particles outside the box too, and a vast box can share a small table.
struct Bins {
    double cutoff = 0;
    /// 0 along an axis that is not periodic.
    std::array<double, 3> periods{};
    /// Bins for each unit of length.
    std::array<double, 3> scales{};
    std::array<int64_t, 3> counts{1, 1, 1};
    /// Positions and distances are doubles.
    bool in_doubles = false;

    int64_t count() const { return counts[0] * counts[1] * counts[2]; }
    /// A particle's entry in the cell list has x, y, z and its index, in whole uvec4s.
    int64_t entry_words() const { return in_doubles ? 8 : 4; }
    bool operator==(const Bins&) const = default;
};

/// Refuses a cutoff or box that cannot work.
Bins plan_bins(const Sketch& sketch, const PassSpec& pass, const ParamValues& params);

/// A cell list has an entry for each particle, and then where each bin starts.
int64_t cell_list_words(int64_t particles, const Bins& bins);

}  // namespace runnel
