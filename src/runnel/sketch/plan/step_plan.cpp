#include "runnel/sketch/plan/step_plan.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/error_list.hpp"
#include "runnel/sketch/plan/bins.hpp"
#include "runnel/sketch/plan/grouping.hpp"
#include "runnel/sketch/plan/members.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"

namespace runnel {
namespace {

constexpr int64_t max_visits = int64_t{1} << visit_bits;

class PhasePlanner {
public:
    PhasePlanner(const PlanInputs& inputs, Phase phase) : inputs_(inputs), phase_(phase) {}

    PhasePlan plan(const std::vector<PassSpec>& specs) && {
        plan_.order = add_nodes(specs, {});
        errors_.throw_if_any();
        plan_fused_groups(inputs_, phase_, plan_);
        return std::move(plan_);
    }

private:
    std::vector<PlanNode> add_nodes(const std::vector<PassSpec>& specs, const Clock& enclosing) {
        std::vector<PlanNode> nodes;
        for (const PassSpec& spec : specs) {
            PlanNode node{
                evaluate_count(spec.repeat, inputs_.params, max_visits, spec.origin, "the repeat")};
            read_conditions(spec, node);
            Clock clock = enclosing;
            clock.visits_per_step *= node.repeat;
            if (clock.visits_per_step > max_visits)
                throw_input_error(spec.origin, "a pass runs at most {} times a step", max_visits);
            if (node.repeat > 1 || !spec.repeat.names().empty())
                clock.period = std::max<int64_t>(1, node.repeat);
            if (const auto* group = spec.as<GroupSpec>()) {
                node.members = add_nodes(group->members, clock);
            } else {
                node.pass = plan_.passes.size();
                errors_.attempt([&] { add_pass(spec, clock); });
            }
            nodes.push_back(std::move(node));
        }
        return nodes;
    }

    void read_conditions(const PassSpec& spec, PlanNode& node) const {
        node.every = evaluate_count(spec.every, inputs_.params, INT32_MAX, spec.origin, "'every'");
        if (node.every != 1 && phase_ != Phase::step)
            throw_input_error(spec.origin, "'every' counts steps, so it is for [[step]] passes");
        if (node.every == 0) {
            node.every = 1;
            node.repeat = 0;
        }
        if (spec.until) node.until = &spec;
    }

    void add_pass(const PassSpec& spec, const Clock& clock) {
        const auto is_frozen = [&](const std::string& name) {
            return phase_ == Phase::init && inputs_.frozen.contains(name);
        };
        const uint32_t stream = stream_of(phase_, plan_.passes.size(), spec.origin);
        PassPlan& pass = plan_.passes.emplace_back(plan_for_members(inputs_, spec, stream));
        pass.clock = clock;
        pass.idle = std::ranges::all_of(pass.swapped, is_frozen, &FieldLayout::name);
    }

    const PlanInputs& inputs_;
    Phase phase_;
    PhasePlan plan_;
    ErrorList errors_;
};

/// If a step used a measured field, a run's result would depend on how often it was looked at.
void require_steps_ignore(const NameSet& measured, const PhasePlan& step) {
    for (const PassPlan& plan : step.passes) {
        const BoundPass& pass = plan.bound;
        for (const std::string& name :
             concatenated(names_of(pass.read()), names_of(plan.swapped))) {
            if (!measured.contains(name)) continue;
            if (pass.code.own_names.contains(name) && find_named(pass.written, name) == nullptr)
                continue;
            throw_input_error(pass.origin,
                              "'{}' uses '{}', which a [[measure]] pass writes only when it is "
                              "looked at; compute it in a [[step]] pass",
                              pass.name, name);
        }
    }
}

void check_edge(const FieldSpec& field, double value) {
    try {
        if (real_dtype(field.type.dtype) == DType::float32) require_float(field.name, value, "");
        convert(HostArray({}, std::vector{value}), field.type.dtype);
    } catch (const InputError&) {
        throw_input_error(field.origin, "the {} field '{}' cannot have the boundary {}",
                          field.type.glsl, field.name, value);
    }
}

}  // namespace

void check_params(const Sketch& sketch, const ParamValues& params) {
    for (const FieldSpec& field : sketch.fields) {
        for (const auto& sides : field.edges) {
            for (const Edge& edge : sides) check_edge(field, evaluate(edge.value, params));
        }
    }
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        if (pass.as<NeighborsPassSpec>() != nullptr) plan_bins(sketch, pass, params);
    });
}

MetricPlan plan_metric(const PlanInputs& inputs, const MetricSpec& metric, uint32_t stream) {
    MetricPlan plan{.bound = bind_metric(inputs, metric, stream), .reduction = metric.reduction};
    plan.kernel = {ReduceForm{metric.reduction}, plan.bound.read(), {}, plan.bound.radius};
    const Grid& grid = plan.bound.grid;
    const int64_t block_rows = ReduceForm::block_rows(grid);
    // Particles that move between ranks are in no fixed order, so their blocks may start anywhere.
    plan_slabs(inputs.device, plan.bound, plan.kernel, 1, plan.bound.order.own ? 1 : block_rows);
    for (KernelLaunch& launch : plan.kernel.launches) {
        launch.groups = ceil_div(launch.count, block_rows) * ReduceForm::groups_per_block(grid);
        launch.uniforms["rn_first_partial"] = plan.partials;
        plan.partials += launch.groups;
    }
    return plan;
}

StepPlan plan_sketch(const PlanInputs& inputs) {
    const Sketch& sketch = inputs.sketch;
    StepPlan plan;
    for (const FieldSpec& field : sketch.fields) plan.fields.push_back(inputs.field(field.name));
    if (!inputs.has_started) plan.init = PhasePlanner(inputs, Phase::init).plan(sketch.init);
    plan.step = PhasePlanner(inputs, Phase::step).plan(sketch.step);
    plan.measure = PhasePlanner(inputs, Phase::measure).plan(sketch.measure);
    NameSet measured = fields_written_by(sketch.measure);
    std::erase_if(measured, [&](const std::string& name) {
        return find_named(sketch.fields, name)->is_value;
    });
    require_steps_ignore(measured, plan.step);
    for (size_t index = 0; index < sketch.metrics.size(); ++index) {
        const MetricSpec& metric = sketch.metrics[index];
        const uint32_t stream = stream_of(Phase::metrics, index, metric.origin);
        if (!metric.derived) plan.metrics.push_back(plan_metric(inputs, metric, stream));
    }
    require_room_for_spares(inputs, plan);
    return plan;
}

std::vector<FusionOutline> outline_of(const StepPlan& plan) {
    std::vector<FusionOutline> outlines;
    for (const PhasePlan* phase : {&plan.init, &plan.step, &plan.measure}) {
        for (const FusedGroup& group : phase->groups) outlines.push_back(group.outline);
    }
    return outlines;
}

}  // namespace runnel
