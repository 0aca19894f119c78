#include "runnel/sketch/packing.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/dependencies.hpp"

namespace runnel {
namespace {

constexpr double widest_drawn_radius = 4;

/// A texture holds less than a buffer does.
bool fits_textures(const State& state) {
    return std::ranges::all_of(state.sketch.fields, [&](const FieldSpec& field) {
        const int64_t cell_bytes = int64_t{4} * field.type.words();
        auto bytes = static_cast<double>(cell_bytes);
        for (const int64_t axis : evaluate_shape(field, state.params))
            bytes *= static_cast<double>(axis);
        return bytes <= static_cast<double>(state.device.engine().largest_packed_bytes(cell_bytes));
    });
}

/// Software renderers draw maps and narrow stencils up to several times faster than they dispatch
/// them, fused or not. Scatters, pairs and wide stencils can be as much slower drawn.
bool draws_well(const State& state) {
    bool is_local = true;
    visit_all_passes(state.sketch, [&](const PassSpec& pass) {
        is_local &= pass.scatters.empty() && pass.kind != PassKind::pairs;
    });
    const auto is_narrow = [&](const PassSpec* pass) {
        return evaluate(pass->radius, state.params) <= widest_drawn_radius;
    };
    return is_local && !state.sketch.step.empty() &&
           std::ranges::all_of(leaf_passes(state.sketch.step), is_narrow);
}

}  // namespace

bool may_pack(const Sketch& sketch) {
    bool needs_buffers =
        std::ranges::any_of(sketch.fields, [](const auto& field) { return field.type.is_array; });
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        needs_buffers |=
            is_raw(pass.kind) || pass.kind == PassKind::op || pass.kind == PassKind::neighbors;
    });
    return !needs_buffers;
}

bool packs_fields(const State& state) {
    if (state.backend != Backend::automatic) {
        return state.backend == Backend::fragment && !state.sketch.is_toy;
    }
    if (!may_pack(state.sketch)) return false;
    if (state.tuning.packed) return *state.tuning.packed != 0;
    const Engine& engine = state.device.engine();
    // A strict device stands in for a GPU, and so runs what a GPU would.
    return engine.capabilities().software && !engine.strict() && !state.tuning.depth &&
           draws_well(state) && fits_textures(state);
}

}  // namespace runnel
