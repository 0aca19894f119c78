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
        return bytes <= static_cast<double>(state.device.engine().largest_packed_bytes(cell_bytes));
    });
}

/// A pass that scatters must be one draw, with a render target for each word that it writes.
bool scatters_fit_draws(const State& state) {
    const gl::Limits& limits = state.device.engine().limits();
    bool fit = true;
    visit_all_passes(state.sketch, [&](const PassSpec& pass) {
        int64_t words = 0;
        for (const std::string& name : pass.writes)
            words += require_named(state.sketch.fields, name, "field").type.words();
        const int64_t room = free_render_targets(limits, std::ssize(pass.scatters));
        fit &= pass.scatters.empty() || words <= room;
    });
    return fit;
}

bool has_only_near_reads(const State& state) {
    bool is_local = true;
    visit_all_passes(state.sketch, [&](const PassSpec& pass) {
        is_local &= pass.scatters.empty() && pass.kind != PassKind::pairs;
    });
    return is_local &&
           std::ranges::all_of(leaf_passes(state.sketch.step), [&](const PassSpec* pass) {
               return evaluate(pass->radius, state.params) <= widest_near_radius;
           });
}

bool cpu_is_amd_before_zen4() {
#ifdef __x86_64__
    return __builtin_cpu_is("amd") && !__builtin_cpu_supports("avx512f");
#else
    return false;
#endif
}

/// Software renderers draw maps and narrow stencils up to several times faster than they dispatch
/// them, fused or not. Scatters, pairs and wide stencils are faster drawn on AMD's older CPUs, and
/// much slower on the rest. Timing both would make a run's bits depend on the machine's load.
bool draws_well(const State& state) {
    if (state.sketch.step.empty()) return false;
    return cpu_is_amd_before_zen4() ? scatters_fit_draws(state) : has_only_near_reads(state);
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
        return state.backend == Backend::fragment && !state.sketch.is_shadertoy;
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
