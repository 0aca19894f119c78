#include "runnel/sketch/plan/packing.hpp"

#include <algorithm>

#include "runnel/compute/device_limits.hpp"

namespace runnel {
namespace {

/// A texture holds less than a buffer does.
bool fits_textures(const PlanInputs& inputs) {
    return std::ranges::all_of(inputs.sketch.fields, [&](const FieldSpec& field) {
        const int64_t cell_bytes = field.type.bytes();
        auto bytes = static_cast<double>(cell_bytes);
        for (const int64_t axis : evaluate_shape(field, inputs.params))
            bytes *= static_cast<double>(axis);
        return bytes <= static_cast<double>(largest_packed_bytes(inputs.device, cell_bytes));
    });
}

/// Software renderers draw maps and narrow stencils up to several times faster than they dispatch
/// them, fused or not. Timing both would make a run's bits depend on the machine's load.
bool draws_well(const PlanInputs& inputs) {
    constexpr double max_narrow_radius = 4;
    bool is_local = !inputs.sketch.step.empty();
    visit_all_passes(inputs.sketch, [&](const PassSpec& pass) {
        if (const auto* code = pass.as<CodePassSpec>())
            is_local &= code->scatters.empty() && code->kind != PassKind::pairs;
    });
    return is_local &&
           std::ranges::all_of(leaf_passes(inputs.sketch.step), [&](const PassSpec* pass) {
               return evaluate(std::get<CodePassSpec>(pass->body).radius, inputs.params) <=
                      max_narrow_radius;
           });
}

}  // namespace

bool may_pack(const Sketch& sketch) {
    bool needs_buffers = std::ranges::any_of(sketch.fields, [](const FieldSpec& field) {
        return !field.type.is_packable() || field.half_when;
    });
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        const auto* code = pass.as<CodePassSpec>();
        needs_buffers |= pass.as<OpPassSpec>() != nullptr ||
                         pass.as<NeighborsPassSpec>() != nullptr ||
                         (code != nullptr && is_raw(code->kind));
    });
    return !needs_buffers;
}

bool packs_fields(const PlanInputs& inputs) {
    if (inputs.backend != Backend::automatic) {
        // A Shadertoy pass copies its channels out of buffers.
        return inputs.backend == Backend::fragment &&
               std::ranges::none_of(inputs.sketch.step, &PassSpec::as<ShadertoyPassSpec>);
    }
    if (!may_pack(inputs.sketch) || inputs.variation.is_ensemble) return false;
    const SketchTuning& tuning = inputs.tuning;
    if (tuning.packed) return *tuning.packed != 0;
    if (tuning.depth || tuning.pair_threads || tuning.pair_held || tuning.pair_teams) return false;
    // A strict device stands in for a GPU, and so runs what a GPU would.
    return inputs.device.software && !inputs.device.strict && draws_well(inputs) &&
           fits_textures(inputs);
}

}  // namespace runnel
