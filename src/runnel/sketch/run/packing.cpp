#include "runnel/sketch/run/packing.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

constexpr double widest_near_radius = 4;

/// A texture holds less than a buffer does.
bool fits_textures(const State& state) {
    return std::ranges::all_of(state.sketch.fields, [&](const FieldSpec& field) {
        const int64_t cell_bytes = int64_t{4} * field.type.words();
        auto bytes = static_cast<double>(cell_bytes);
        for (const int64_t axis : evaluate_shape(field, state.params))
            bytes *= static_cast<double>(axis);
        return bytes <= static_cast<double>(
                            largest_packed_bytes(state.device.engine().capabilities(), cell_bytes));
    });
}

/// Software renderers draw maps and narrow stencils up to several times faster than they dispatch
/// them, fused or not. Timing both would make a run's bits depend on the machine's load.
bool draws_well(const State& state) {
    bool is_local = !state.sketch.step.empty();
    visit_all_passes(state.sketch, [&](const PassSpec& pass) {
        if (const auto* code = pass.as<CodePassSpec>())
            is_local &= code->scatters.empty() && code->kind != PassKind::pairs;
    });
    return is_local &&
           std::ranges::all_of(leaf_passes(state.sketch.step), [&](const PassSpec* pass) {
               return evaluate(pass->as<CodePassSpec>()->radius, state.params) <=
                      widest_near_radius;
           });
}

}  // namespace

bool may_pack(const Sketch& sketch) {
    bool needs_buffers =
        std::ranges::any_of(sketch.fields, [](const auto& field) { return field.type.is_array; });
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        const auto* code = pass.as<CodePassSpec>();
        needs_buffers |=
            pass.as<OpPassSpec>() != nullptr ||
            (code != nullptr && (is_raw(code->kind) || code->kind == PassKind::neighbors));
    });
    return !needs_buffers;
}

bool packs_fields(const State& state) {
    if (state.backend != Backend::automatic) {
        return state.backend == Backend::fragment &&
               std::ranges::none_of(state.sketch.step, &PassSpec::as<ShadertoyPassSpec>);
    }
    if (!may_pack(state.sketch)) return false;
    const SketchTuning& tuning = state.tuning;
    if (tuning.packed) return *tuning.packed != 0;
    if (tuning.depth || tuning.pair_threads || tuning.pair_held || tuning.pair_teams) return false;
    const Engine& engine = state.device.engine();
    // A strict device stands in for a GPU, and so runs what a GPU would.
    return engine.capabilities().software && !engine.strict() && draws_well(state) &&
           fits_textures(state);
}

}  // namespace runnel
