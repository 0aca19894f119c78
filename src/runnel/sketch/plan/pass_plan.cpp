#include "runnel/sketch/plan/pass_plan.hpp"

#include <algorithm>

#include "runnel/sketch/plan/memory_reuse.hpp"
#include "runnel/sketch/plan/pair_sums.hpp"
#include "runnel/sketch/plan/raw_kernel.hpp"
#include "runnel/sketch/plan/vector_kernel.hpp"
#include "runnel/sketch/plan/wide_kernel.hpp"

namespace runnel {
namespace {

PassPlan start_plan(const PassSpec* spec, BoundPass bound) {
    PassPlan plan{spec, std::move(bound)};
    const BoundPass& pass = plan.bound;
    const bool drawn = pass.is_raw() ? pass.kind != PassKind::compute : pass.packed;
    plan.backend = drawn ? Backend::fragment : Backend::compute;
    plan.swapped = pass.written;
    plan.swapped.insert(plan.swapped.end(), pass.scattered.begin(), pass.scattered.end());
    // A fragment that is discarded leaves its cell as it was.
    plan.copied =
        pass.is_raw() && pass.code.names.contains("discard") ? plan.swapped : pass.scattered;
    for (const Turnover& turnover : pass.turnovers) {
        add_fields(plan.swapped, turnover.fields);
        add_fields(plan.swapped, {turnover.count});
    }
    return plan;
}

FieldLayouts fields_to_broadcast(const Split& split, const PassPlan& plan) {
    const BoundPass& pass = plan.bound;
    // Threads that scatter may come in any order, and so may those of an op.
    if (split.has_like_devices && pass.kind && pass.scattered.empty()) return {};
    FieldLayouts fields = plan.swapped;
    std::erase_if(fields, [&](const FieldLayout& field) {
        return field.partition.is_split() || pass.partition.is_split() ||
               !split.sources.contains(field.name);
    });
    return fields;
}

/// The brush of a sketch that gives it no code.
std::string default_update(const PlanInputs& inputs, const PassSpec& brush) {
    std::string code = "void update() {";
    for (const std::string& name : brush.writes) {
        code += format_text(" next.{} = {}(brush.erases ? 0.0 : brush.value);", name,
                            inputs.field(name).type.glsl);
    }
    return code + " }";
}

/// GLSL for the position of the cell or particle that the brush is working on.
std::string painted_point(const PlanInputs& inputs, const PassSpec& brush) {
    const ViewSpec& view = inputs.sketch.view;
    const FieldLayout viewed = inputs.field(view.markers ? view.markers->positions : view.field);
    if (!(view.particles || view.markers) || viewed.grid != inputs.field(brush.writes.front()).grid)
        return "vec3(rn_cell)";
    return viewed.name + (view.particles && viewed.type.components > 2 ? ".xyz" : ".xy, 0.0");
}

}  // namespace

std::string name_of(PassForm form) {
    constexpr std::array names{"cells", "fused", "tiled", "cell list", "raw", "op"};
    return names.at(static_cast<size_t>(form));
}

std::vector<KernelPlan> plan_update_kernels(const PlanInputs& inputs, const BoundPass& pass,
                                            const FieldLayouts& read, const FieldLayouts& outputs) {
    PlanInputs remaining = inputs;
    gl::Limits& limits = remaining.device.limits;
    limits.storage_blocks -= static_cast<int>(pass.turnovers.size());
    limits.shader_outputs -= static_cast<int>(pass.turnovers.size());
    return plan_cell_kernels(remaining, pass, "rn_update_cell", read, outputs);
}

PassPlan plan_pass(const PlanInputs& inputs, const PassSpec& spec, uint32_t stream) {
    PassPlan plan = start_plan(&spec, bind_pass(inputs, spec, stream));
    const BoundPass& pass = plan.bound;
    plan.broadcast = fields_to_broadcast(inputs.split, plan);
    if (inputs.split.draws && !pass.is_raw()) plan.backend = Backend::fragment;
    if (spec.as<OpPassSpec>() != nullptr) {
        plan.form = PassForm::op;
    } else if (pass.is_raw()) {
        plan.form = PassForm::raw;
        plan.kernels = {plan_raw_kernel(inputs, spec, pass)};
    } else if (pass.total) {
        plan_pair_sums(inputs, plan);
    } else {
        const FieldLayouts outputs = drop_needless_traffic(plan);
        plan.kernels = plan_update_kernels(inputs, pass, pass.read(), outputs);
        plan_overwrites(plan);
        plan_streaming(inputs.device, plan);
        // The other forms may run a cell's code more than once.
        if (!pass.turnovers.empty()) return plan;
        plan_vector_kernels(inputs, plan);
        plan_wide_kernels(inputs, plan);
        // Such a kernel is still compiled, since that finds mistakes in the code.
        if (outputs.empty() && pass.scattered.empty()) {
            plan.kernels.front().launches.clear();
            plan.kernels.front().seams = {};
        }
    }
    return plan;
}

PassPlan plan_brush(const PlanInputs& inputs) {
    PassSpec spec = inputs.sketch.brush.value().pass;
    SourceText& code = std::get<CodePassSpec>(spec.body).code;
    if (code.empty()) code = {{default_update(inputs, spec), spec.origin}};
    code.push_back({format_text("void rn_find_point() {{ rn_point = vec3({}); }}",
                                painted_point(inputs, spec)),
                    spec.origin});
    const uint32_t stream = stream_of(Phase::metrics, streams_per_phase - 1, spec.origin);
    PassPlan plan = start_plan(nullptr, bind_pass(inputs, spec, stream));
    BoundPass& pass = plan.bound;
    const SourceText engine = engine_text("sketch/passes/brush.glsl");
    pass.code.text.insert(pass.code.text.begin(), engine.begin(), engine.end());
    plan.kernels = plan_cell_kernels(inputs, pass, "rn_paint_cell", pass.read(), pass.written);
    plan_overwrites(plan);
    return plan;
}

}  // namespace runnel
