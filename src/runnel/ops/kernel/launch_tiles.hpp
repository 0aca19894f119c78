#pragma once

#include <array>
#include <functional>
#include <limits>

#include "runnel/compute/engine.hpp"

/// Cuts work on stacks of matrices into boxes, each small enough for one launch.
namespace runnel::launch_tiles {

enum Axis { batch, row, column, depth };

/// One number for each `Axis`.
using Axes = std::array<int64_t, 4>;

/// The part of the work that one launch does.
struct Box {
    Axes first;
    Axes count;
};

/// An array with its stride along each axis of the work; 0 along an axis that it does not use.
struct Operand {
    Array array;
    Axes stride;
    int64_t offset = 0;

    int64_t first_element(const Box& box) const;
    /// The elements from the first to the last that a box of this size touches.
    int64_t span(const Axes& count) const;
    ArrayUse read_by(const Box& box) const;
    ArrayUse written_by(const Box& box) const;
    /// The strides, with 0 along axes where the box has length 1, so that they fit 32 bits.
    Axes strides_in(const Box& box) const;
};

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();

/// The limits on one launch of a kernel.
struct Capacity {
    /// The kernel rounds each axis up to a multiple of this.
    Axes tile{1, 1, 1, 1};
    Axes longest{unlimited, unlimited, unlimited, unlimited};
    /// The cost of one point of the rounded box, which the watchdog budget bounds.
    Cost cost;
    /// The max size of the rounded box over the batch and any two axes; it bounds scratch memory.
    int64_t face = unlimited;
};

/// The max box of a kernel that has one group per tile, with columns along x.
Axes longest_grid(const Device& device, const Axes& tile);
std::array<int64_t, 3> grid_of(const Box& box, const Axes& tile);
/// Batches times rows times columns.
int64_t elements_in(const Axes& count);

/// Calls `launch` for each box, in order of depth for any one element. Each box but the last is
/// submitted at once, and the last when the watchdog budget asks for it.
void for_each(Device& device, const Axes& extent, const std::vector<Operand>& operands,
              const Capacity& capacity, const std::function<void(const Box&)>& launch);

}  // namespace runnel::launch_tiles
