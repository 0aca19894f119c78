#pragma once

#include "runnel/sketch/plan/fusion.hpp"

// What a sketch will do on a device, as plain data. Making a plan needs no OpenGL context, and
// running one makes no further choice. Code passes that a device cannot run are refused here.

namespace runnel {

/// A pass or a group of passes, and how often it runs in a row.
struct PlanNode {
    int64_t repeat = 1;
    /// An index into `PhasePlan::passes`; empty for a group.
    std::optional<size_t> pass;
    std::vector<PlanNode> members;

    /// An index into `PhasePlan::groups`. So many `rounds` of that group then stand for `span`
    /// nodes, from this one on.
    std::optional<size_t> group;
    size_t span = 1;
    int64_t rounds = 0;
    /// The node runs in the steps whose index is a multiple of this.
    int64_t every = 1;
    /// The group's entry, if it has a condition that ends its repeats.
    const PassSpec* until = nullptr;

    bool is_conditional() const { return every > 1 || until != nullptr; }
};

/// The passes of `[[init]]`, `[[step]]` or `[[measure]]`.
struct PhasePlan {
    std::vector<PassPlan> passes;
    std::vector<PlanNode> order;
    /// The order of a step in which no pass with an `every` is due, if that is one fused group.
    std::vector<PlanNode> usual_order;
    std::vector<FusedGroup> groups;
    /// The phase is one fused group, and a trip to memory can span several steps.
    bool fuses_steps = false;
    /// Why the whole step is not one group, if some of its passes could be in one.
    std::string steps_unfused_because;
};

/// The reduction behind one metric.
struct MetricPlan {
    BoundPass bound;
    KernelPlan kernel;
    Reduction reduction = Reduction::sum;
    /// The partial results that this rank's launches leave for each member.
    int64_t partials = 0;
};

struct StepPlan {
    FieldLayouts fields;
    PhasePlan init;
    PhasePlan step;
    PhasePlan measure;
    /// Leaves out the metrics that follow from others, which need no kernel.
    std::vector<MetricPlan> metrics;
};

/// Refuses values that a boundary or a neighbor search cannot have.
void check_params(const Sketch& sketch, const ParamValues& params);

/// The fields must have passed `require_room`. It refuses them if their spare copies do not fit.
StepPlan plan_sketch(const PlanInputs& inputs);
/// How each of the plan's groups is fused.
std::vector<FusionOutline> outline_of(const StepPlan& plan);
MetricPlan plan_metric(const PlanInputs& inputs, const MetricSpec& metric, uint32_t stream);

}  // namespace runnel
