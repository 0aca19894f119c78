#pragma once

#include <memory>

#include "runnel/core/index_range.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {

/// Which of a grid's rows each rank has.
struct Partition {
    /// This rank's rows: all of them, unless the grid is split.
    IndexRange own;
    /// Each rank's rows, in order. Null for a whole grid, of which every rank has a copy.
    std::shared_ptr<const std::vector<IndexRange>> slabs;
    int rank = 0;
    /// Kernels must get some rows from elsewhere. A rank that has all of a split grid need not.
    bool is_partial = false;
    /// Rows that wrap round to their own rank go as messages too, so that those can be timed.
    bool sends_to_itself = false;

    bool is_split() const { return slabs != nullptr; }
    /// The rank that has this row of a split grid.
    int owner_of(int64_t row) const;
};

/// The grid with another number of rows.
Grid with_rows(Grid grid, int64_t rows);

/// How a run is shared between ranks. The default is a run of one process.
struct Split {
    int rank = 0;
    /// Each rank's fraction of every split grid.
    std::vector<double> shares;
    /// The grids that are cut into slabs. The first has most of the work.
    std::vector<Grid> grids;
    /// The whole fields that other fields follow from, whose copies must therefore not drift apart.
    NameSet sources;
    /// Every rank's device gives the same bits.
    bool has_like_devices = true;
    /// One process would run fragment shaders on packed textures. Slabs are in buffers, but their
    /// kernels are fragment shaders too, since a driver may round the two kinds differently.
    bool draws = false;
    bool sends_to_itself = false;
    /// The fields of each set of particles whose rows move between ranks.
    std::vector<NameSet> particle_sets;
    /// The storage blocks that a kernel can bind on every rank's device.
    int storage_blocks = 0;

    std::optional<size_t> particle_set_of(const std::string& field) const;
    bool is_active() const { return !shares.empty(); }
    Partition of(const Grid& grid) const;
};

}  // namespace runnel
