#pragma once

#include "runnel/render/compositor.hpp"

namespace runnel {

/// A position or size in cells, along x, y and z.
using CellIndex = std::array<int64_t, 3>;

/// Evenly spaced cells of a grid.
struct Lattice {
    CellIndex first{};
    CellIndex count{1, 1, 1};
    CellIndex stride{1, 1, 1};
};

/// A field of 1 to 3 axes. Vectors have a further axis of `components`. Complex numbers
/// become vectors of two.
struct GridArray {
    GridArray(Array array, int parts);

    Array values;
    int components;
    int rank = 0;
    /// The grid's size, x first. Unused axes have length 1.
    CellIndex size{1, 1, 1};
};

/// The size of the grid that this is a rank's slab of.
CellIndex whole_size(const GridArray& slab, const Compositor& compositor);

/// The part of a lattice over a whole grid that lies in one slab.
struct SlabLattice {
    SlabLattice(const Lattice& whole, const GridArray& slab, const Compositor& compositor);

    /// Positions count from the slab's first row.
    Lattice lattice;
    /// Its place among the whole lattice's cells.
    IndexRange cells;
};

/// The axes that run across and down a slice that holds `fixed_axis` fixed.
std::array<int, 2> slice_axes(int fixed_axis);

/// Copies the lattice's cells into a buffer of three axes, z first, and one of components if there
/// are several.
Array gather(Device& device, const GridArray& field, const Lattice& lattice);

}  // namespace runnel
