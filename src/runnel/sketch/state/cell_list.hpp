#pragma once

#include <tuple>

#include "runnel/sketch/plan/bins.hpp"
#include "runnel/sketch/state/field.hpp"

namespace runnel {

/// The uniforms of sketch/passes/bins.glsl.
Arguments bin_arguments(const Bins& bins);

/// The last cell list, which serves further passes until the positions change.
class CellListCache {
public:
    /// Particles sorted by bin, and by index within one, so that sums have the same bits on every
    /// run. sketch/passes/cell_list.glsl has the layout. If the particles have a live
    /// `count`, the dead are in no bin.
    Array list_of(Device& device, const Field& positions, const Field* count, const Bins& bins);

private:
    using Key = std::tuple<const Field*, int64_t, int64_t, Bins>;
    std::optional<std::pair<Key, Array>> last_;
};

/// Counts the particles in the fullest bin, which waits for the device.
int64_t largest_bin(Device& device, const Array& list, int64_t particles, const Bins& bins);

}  // namespace runnel
