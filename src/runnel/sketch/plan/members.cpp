#include "runnel/sketch/plan/members.hpp"

#include "runnel/compute/device_limits.hpp"

namespace runnel {
namespace {

/// Ops, cell lists, births and deaths take whole arrays, and a raw pass has all three axes of a
/// launch to itself.
bool shares_launches(const PlanInputs& inputs, const PassSpec& spec) {
    const auto* code = spec.as<CodePassSpec>();
    if (code == nullptr || code->kind == PassKind::neighbors || is_raw(code->kind)) return false;
    if (code->kills || !code->spawns.empty()) return false;
    return std::ranges::all_of(code->scatters, [&](const std::string& name) {
        const FieldLayout field = inputs.field(name);
        return field.members * field.bytes() <= window_bytes(inputs.device);
    });
}

}  // namespace

void check_ensemble(const PlanInputs& inputs) {
    if (!inputs.variation.is_ensemble) return;
    if (inputs.debug)
        throw_input_error("a sweep cannot be debugged; run one member, with its params set");
    if (inputs.backend == Backend::fragment)
        throw_input_error("the fragment back end cannot run a sweep; use auto");
    if (inputs.sketch.view.cells_are_pixels)
        throw_input_error("a Shadertoy shader cannot be swept");
    for (const FieldSpec& spec : inputs.sketch.fields) {
        const FieldLayout field = inputs.field(spec.name);
        if (field.bytes() > window_bytes(inputs.device)) {
            throw_input_error(
                "one member's '{}' takes {}, and in a sweep it must fit a storage block of {}. "
                "Members this large gain nothing from sharing launches, so make a run for each",
                spec.name, describe_bytes(field.bytes()),
                describe_bytes(window_bytes(inputs.device)));
        }
        if (field.half && field.has_odd_items())
            throw_input_error(
                "'{}' has half storage, so in a sweep one of its axes must have an even length",
                spec.name);
    }
}

PassPlan plan_for_members(const PlanInputs& inputs, const PassSpec& spec, uint32_t stream) {
    if (inputs.variation.members == 1 || shares_launches(inputs, spec))
        return plan_pass(inputs, spec, stream);
    PlanInputs alone = inputs;
    alone.variation.members = 1;
    PassPlan plan = plan_pass(alone, spec, stream);
    plan.takes_members_in_turn = true;
    return plan;
}

int64_t members_per_launch(const gl::Capabilities& device, const BoundPass& pass,
                           const KernelPlan& kernel) {
    if (pass.scope.members == 1) return 1;
    int64_t members = std::min({pass.scope.members, device.limits.groups,
                                max_units_per_launch(device, kernel.row_cost * pass.grid.rows())});
    FieldLayouts fields = kernel.inputs;
    add_fields(fields, kernel.stored());
    for (const FieldLayout& field : fields)
        members = std::min(members, window_bytes(device) / std::max<int64_t>(1, field.bytes()));
    return std::max<int64_t>(1, members);
}

}  // namespace runnel
