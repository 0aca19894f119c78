#pragma once

#include <array>
#include <functional>
#include <limits>

#include "runnel/compute/engine.hpp"

/// Cuts work on stacks of matrices into launches that stay inside a device's limits.
namespace runnel::pieces {

enum Axis { batch, row, column, depth };

/// One number for each `Axis`.
using Axes = std::array<int64_t, 4>;

/// A box of the work.
struct Piece {
    Axes first;
    Axes count;
};

/// An array as the work walks it. The stride is 0 along an axis that it does not depend on.
struct Operand {
    Array array;
    Axes stride;
    int64_t offset = 0;

    int64_t first_element(const Piece& piece) const;
    /// Elements from the first to the last that a piece of this size touches.
    int64_t span(const Axes& count) const;
    ArrayUse read_by(const Piece& piece) const;
    ArrayUse written_by(const Piece& piece) const;
    /// The strides, with 0 where the piece never steps, so that they fit a shader's integers.
    Axes strides_in(const Piece& piece) const;
};

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();

/// What one launch of a kernel can take.
struct Capacity {
    /// The kernel rounds each axis up to a multiple of this.
    Axes tile{1, 1, 1, 1};
    Axes longest{unlimited, unlimited, unlimited, unlimited};
    /// Of the rounded box: this bounds how long a launch runs.
    int64_t volume = unlimited;
    /// Of the rounded box along any three axes that include the batch: this bounds scratch memory.
    int64_t face = unlimited;
};

/// The longest axes of a kernel that has one group per tile, with columns along x.
Axes longest_grid(const Device& device, const Axes& tile);
std::array<int64_t, 3> grid_of(const Piece& piece, const Axes& tile);
/// Batches times rows times columns.
int64_t elements_in(const Axes& count);

/// Calls `launch` for each piece, in order of depth for any one element, and submits each alone.
void for_each(Device& device, const Axes& extent, const std::vector<Operand>& operands,
              const Capacity& capacity, const std::function<void(const Piece&)>& launch);

}  // namespace runnel::pieces
