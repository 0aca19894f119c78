#include "runnel/sketch/plan/plan_inputs.hpp"

#include <algorithm>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"

namespace runnel {

FieldLayout PlanInputs::field(const std::string& name) const {
    const FieldSpec& spec = require_named(sketch.fields, name, "field");
    FieldLayout layout = lay_out(spec, grid_of(spec, params));
    layout.number = static_cast<int>(&spec - sketch.fields.data());
    return layout;
}

FieldLayout PlanInputs::lay_out(const FieldSpec& spec, const Grid& grid) const {
    FieldLayout layout{spec.name, spec.type, grid, spec.edges, packed && !spec.type.is_array};
    layout.fits_one_block = layout.bytes() <= device.limits.storage_block_bytes / 16 * 16;
    layout.rows_per_window =
        window_bytes(device) / std::max<int64_t>(1, grid.row_cells() * spec.type.bytes());
    layout.number = static_cast<int>(sketch.fields.size());
    return layout;
}

}  // namespace runnel
