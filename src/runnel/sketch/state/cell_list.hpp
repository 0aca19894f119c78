#pragma once

#include <tuple>

#include "runnel/sketch/state/field.hpp"

namespace runnel {

/// How space is cut into bins that are at least a cutoff wide. Each axis of the table wraps, so it
/// holds particles outside the box too, and a vast box can share a small table.
class Bins {
public:
    /// Refuses a cutoff or box that cannot work.
    Bins(const Sketch& sketch, const PassSpec& pass, const ParamValues& params);

    static void check(const Sketch& sketch, const PassSpec& pass, const ParamValues& params) {
        const Bins unused(sketch, pass, params);
    }

    int64_t count() const { return counts_[0] * counts_[1] * counts_[2]; }
    /// The uniforms of sketch/passes/bins.glsl.
    Arguments arguments() const;

    bool operator==(const Bins&) const = default;

private:
    void fit_table(int64_t particles);

    double cutoff_ = 0;
    /// 0 along an axis that is not periodic.
    std::array<double, 3> periods_{};
    /// Bins for each unit of length.
    std::array<double, 3> scales_{};
    std::array<int64_t, 3> counts_{1, 1, 1};
};

/// The last cell list, which serves further passes until the positions change.
class CellListCache {
public:
    /// Particles sorted by bin, and by index within one, so that sums have the same bits on every
    /// run. sketch/passes/cell_list.glsl has the layout.
    Array list_of(Device& device, const Field& positions, const Bins& bins);

private:
    using Key = std::tuple<const Field*, int64_t, Bins>;
    std::optional<std::pair<Key, Array>> last_;
};

int64_t cell_list_words(int64_t particles, const Bins& bins);
/// The particles in the fullest bin. It waits for the device.
int64_t largest_bin(Device& device, const Array& list, int64_t particles, const Bins& bins);

}  // namespace runnel
