#include "runnel/sketch/binding/plan_inputs.hpp"

#include <algorithm>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// Streaming in place takes many launches a step, which only a field this large hides.
constexpr int64_t min_streamed_bytes = int64_t{1} << 29;
constexpr int64_t min_slack_rows = 4;
/// A launch that moves this much takes far longer than the gap before the next.
constexpr int64_t ample_slack_bytes = int64_t{1} << 29;

/// A lattice in 3-D is too large to fuse, and its second copy is what limits a run's size.
int64_t slack_rows_for(const gl::Capabilities& device, const FieldLayout& field) {
    const bool is_large = device.strict || field.bytes() >= min_streamed_bytes;
    const int64_t rows = field.partition.own.count;
    if (!field.type.is_array || field.grid.rank < 3 || !is_large || rows < 2 * min_slack_rows)
        return 0;
    const int64_t ample = ample_slack_bytes * rows / std::max<int64_t>(1, field.bytes());
    const int64_t slack = std::clamp(ample, rows / 10, rows / 4);
    // An even number keeps halves on whole words.
    return std::max(min_slack_rows, round_up(slack, 2));
}

}  // namespace

bool FieldLayout::has_constant_edge() const {
    return std::ranges::any_of(edges, [](const std::array<Edge, 2>& sides) {
        return std::ranges::count(sides, Edge::Kind::constant, &Edge::kind) > 0;
    });
}

void add_fields(FieldLayouts& fields, const FieldLayouts& more) {
    for (const FieldLayout& field : more) {
        if (find_named(fields, field.name) == nullptr) fields.push_back(field);
    }
}

FieldLayout PlanInputs::field(const std::string& name) const {
    const FieldSpec& spec = require_named(sketch.fields, name, "field");
    FieldLayout layout = lay_out(spec, grid_of(spec, params));
    layout.number = static_cast<int>(&spec - sketch.fields.data());
    return layout;
}

FieldLayout PlanInputs::lay_out(const FieldSpec& spec, const Grid& grid) const {
    FieldLayout layout{spec.name, spec.type, grid, spec.edges};
    layout.partition = split.of(grid);
    layout.half = has_half_storage(spec, params);
    layout.packed = packed && spec.type.is_packable() && !layout.half;
    const int64_t bytes = layout.bytes();
    layout.slack_rows = packed || variation.is_ensemble ? 0 : slack_rows_for(device, layout);
    layout.members = variation.members;
    if (variation.is_ensemble) layout.edge_slot = number_slots().of_edges(spec.name);
    layout.is_scratch = spec.is_scratch;
    // With slack, even the whole field is bound as a window.
    layout.fits_one_block =
        bytes <= (layout.slack_rows > 0 ? window_bytes(device)
                                        : device.limits.storage_block_bytes / 16 * 16);
    layout.rows_per_window =
        window_bytes(device) / std::max<int64_t>(1, grid.row_cells() * layout.cell_bytes());
    layout.number = static_cast<int>(sketch.fields.size());
    return layout;
}

}  // namespace runnel
