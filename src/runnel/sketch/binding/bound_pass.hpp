#pragma once

#include "runnel/sketch/analysis/items_read.hpp"
#include "runnel/sketch/analysis/pair_result.hpp"
#include "runnel/sketch/binding/scope.hpp"
#include "runnel/sketch/binding/turnover.hpp"

namespace runnel {

/// The sum of pair() over an element's partners.
struct PairTotal {
    PairResult result;
    /// Kernels hold it as a struct of scalars; see sketch/codegen/totals.glsl. Otherwise it is a
    /// cell of an ordinary field.
    bool is_compound = false;
};

/// What a pass needs of the sets of particles whose rows move between ranks.
struct RowOrder {
    /// The sets that it runs over and that `other` ranges over, if their rows may be in any order.
    std::optional<size_t> own;
    std::optional<size_t> others;
    /// The sets whose rows must be in the order of their indices.
    std::set<size_t> at_home;
};

/// The code of one pass or metric, bound to the fields that it reads and writes.
struct BoundPass {
    std::string name;
    Origin origin;
    /// The user's code, followed by the functions through which generated kernels call it.
    UserCode code;
    Scope scope;
    Grid grid;
    int radius = 0;
    /// The number that sets this pass's random draws apart from every other's.
    uint32_t stream = 0;

    /// Fields read by offset. They include the written ones whose old values may start `next`.
    FieldLayouts nearby;
    /// Fields read at any cell.
    FieldLayouts anywhere;
    /// Fields read as `other.NAME` in a pairs or neighbors pass.
    FieldLayouts others;
    FieldLayouts written;
    FieldLayouts scattered;
    /// Empty for a metric and for an op pass.
    std::optional<PassKind> kind;
    std::optional<PairTotal> total;
    /// The elements that `other` ranges over, and a field of theirs if they are a second set.
    int64_t partners = 0;
    std::string other_set;
    /// In a neighbors pass, the field of its own positions, and their axes.
    std::string position;
    int dimensions = 0;
    /// The words in a cell of `listed_position()`.
    int listed_words = 0;
    bool has_double_offsets = false;
    /// The populations that the code runs over, and that `other` ranges over. Usually empty.
    std::string population;
    std::string other_population;
    std::vector<Turnover> turnovers;
    /// The live counts that the pass needs outside its kernels: to sort a second set, or to drop
    /// what it scatters to dead rows.
    FieldLayouts live_counts;
    /// A field on this grid in which the viewer can show a failing cell; empty if there is none.
    std::string shown_field;
    /// Copied from PlanInputs, for the generator.
    bool packed = false;
    bool debug = false;
    /// The code has loops, and the driver may cut them short.
    bool may_lose_loops = false;
    /// The kernel computes in doubles, which the device does not have.
    bool emulates_doubles = false;
    /// The device has the feature of this name.
    bool packs_halves_to_nearest = false;
    /// For the code of a fused kernel, the passes that were merged into it.
    std::vector<BoundPass> parts;
    /// The rows of the grid that each rank works on.
    Partition partition;
    /// The same for the elements that `other` ranges over.
    Partition other_partition;
    RowOrder order;
    /// On a split grid, by field: the items that a cell reads before its row, and after it.
    std::map<std::string, std::array<ItemSet, 2>> items_in_other_rows;

    /// In a neighbors pass, the positions that are sorted into bins.
    const std::string& listed_position() const { return other_set.empty() ? position : other_set; }
    int64_t own_cells() const { return partition.own.count * grid.row_cells(); }
    /// The code reads a split field at any cell, so all ranks must answer for their cells.
    bool reads_remote_cells() const;

    /// Whether so many copies of a map's or stencil's code are short enough to have every call
    /// inlined, and whether they also have loops that are then all unrolled.
    bool is_inlined(int copies) const;
    bool is_unrolled(int copies) const;
    /// Every field that the code reads, once.
    FieldLayouts read() const;
    /// Those, and the ones that it writes.
    FieldLayouts fields() const;
    bool uses_arrays() const;
    bool is_raw() const { return kind && runnel::is_raw(*kind); }
};

/// Refuses a field that is too large to bind whole.
void require_one_block(const FieldLayouts& fields, const BoundPass& pass, const gl::Limits& limits);

/// The line that defines the user's `function`. If there is none, the error shows the `example`.
const SourceLine& require_function(const BoundPass& pass, const std::string& function,
                                   std::string_view example);
/// Appends code that calls the function at `line`, where a compiler's error in it is then shown.
void append_call(BoundPass& pass, const SourceLine& line, std::string call);

/// The members by which the pass scatters into a field, such as "add".
std::vector<std::string> scatter_kinds(const BoundPass& pass, const std::string& field);

BoundPass bind_pass(const PlanInputs& inputs, const PassSpec& spec, uint32_t stream);
BoundPass bind_metric(const PlanInputs& inputs, const MetricSpec& metric, uint32_t stream);

}  // namespace runnel
