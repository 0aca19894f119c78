#pragma once

#include "runnel/compute/backend.hpp"
#include "runnel/gl/capabilities.hpp"
#include "runnel/sketch/binding/number_slots.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"
#include "runnel/sketch/model/split.hpp"
#include "runnel/sketch/model/tuning.hpp"

namespace runnel {

/// How a field lies in a device's memory.
struct FieldLayout {
    std::string name;
    CellType type;
    Grid grid;
    /// By axis, x first, then the low and the high side.
    std::array<std::array<Edge, 2>, 3> edges;
    /// The field is in a texture, and not in a storage buffer.
    bool packed = false;
    bool fits_one_block = true;
    /// How many rows one storage block holds.
    int64_t rows_per_window = 0;
    /// The field's index in the sketch.
    int number = 0;

    /// Each float is stored as a half.
    bool half = false;
    /// The rows that a copy has to spare, so that a stencil can stream the field in place.
    int64_t slack_rows = 0;
    /// The members of an ensemble that lie one after another in a copy. The grid and the sizes here
    /// are those of one.
    int64_t members = 1;
    /// Where the table of numbers has the constant boundaries, if they differ between members.
    std::optional<int> edge_slot;
    bool is_scratch = false;
    Partition partition;
    /// The pass reads this part of a split field at any cell, and gets other ranks' cells from a
    /// table. Its own rows are bound at once if they fit a block, and otherwise come that way too.
    bool is_remote = false;
    /// For the hidden field rn_ids, the set of particles whose indices it has.
    std::optional<size_t> particle_set;

    int64_t cell_bytes() const { return half ? type.bytes() / 2 : type.bytes(); }
    int64_t own_cells() const { return partition.own.count * grid.row_cells(); }
    /// The size of one copy on this rank.
    int64_t bytes() const { return (own_cells() + slack_rows * grid.row_cells()) * cell_bytes(); }
    /// The grid of a copy, with all its members.
    Grid stacked_grid() const { return with_rows(grid, members * partition.own.count); }
    /// The rows that a kernel binds if the field is not windowed.
    IndexRange bound_rows() const {
        return {partition.own.first, is_remote && !fits_one_block ? 0 : partition.own.count};
    }
    bool has_constant_edge() const;
    /// As halves, the field would end in the middle of a word.
    bool has_odd_items() const { return own_cells() * type.components % 2 != 0; }
    /// Memory that holds one of the two fields could hold the other.
    bool lies_like(const FieldLayout& other) const {
        return type.glsl == other.type.glsl && grid == other.grid && half == other.half;
    }
    /// Kernels see the field a range of rows at a time, since it is too large for one storage
    /// block, or other ranks have some of it.
    bool windowed() const {
        return !packed && !is_remote && (!fits_one_block || partition.is_partial);
    }
    bool wraps(int axis) const { return edges.at(axis)[0].kind == Edge::Kind::wrap; }
};

using FieldLayouts = std::vector<FieldLayout>;

/// Appends those of `more` that the list lacks.
void add_fields(FieldLayouts& fields, const FieldLayouts& more);

/// How one group of passes is fused. Ranks must agree on that, since it sets their halos.
struct FusionOutline {
    /// These tell the group from any other: its first part's stream, and its counts.
    int64_t stream = 0;
    int64_t runs = 0;
    int64_t parts = 0;
    int64_t max_rounds = 0;
    /// Its kernels' depths, the greatest first, and then zeros.
    std::array<int, 4> depths{};
    int64_t min_steps = 0;

    bool operator==(const FusionOutline&) const = default;
};

/// Everything that a plan follows from. None of it needs a device to be open.
struct PlanInputs {
    /// It must outlive the plan, which points into it.
    const Sketch& sketch;
    gl::Capabilities device;
    ParamValues params;
    Backend backend = Backend::automatic;
    SketchTuning tuning;
    bool debug = false;
    /// The result of `packs_fields`, which holds for as long as the fields stay allocated.
    bool packed = false;
    /// The fields whose starting values came from the user, which code can test as `u.given`.
    NameSet given;
    /// The fields that `[[init]]` must leave as they are.
    NameSet frozen;
    /// `[[init]]` has already run, so the plan leaves it out.
    bool has_started = false;
    /// The device's memory that is taken by other things than the fields.
    int64_t bytes_in_use = 0;
    /// Whether the driver defines a macro that starts with GL_. If unset, it defines none.
    std::function<bool(const std::string& macro)> driver_defines;

    Variation variation;
    Split split;
    /// If set, the only groups that fuse.
    std::optional<std::vector<FusionOutline>> agreed_fusion;

    NumberSlots number_slots() const { return {sketch, variation}; }
    FieldLayout field(const std::string& name) const;
    /// The layout of a field that may not be the sketch's own.
    FieldLayout lay_out(const FieldSpec& spec, const Grid& grid) const;
};

}  // namespace runnel
