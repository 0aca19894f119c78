#include "runnel/sketch/passes/data_flow.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// What one entry of the step reads and changes, with all the passes in it.
struct NodeFlow {
    NameSet read;
    NameSet changed;
};

void add_flow(const Sketch& sketch, const PhasePlan& step, const PlanNode& node, NodeFlow& flow) {
    if (node.repeat == 0) return;
    if (node.pass) {
        flow.read.merge(fields_read_by(sketch, step.passes[*node.pass]));
        flow.changed.merge(fields_changed_by(step.passes[*node.pass]));
    }
    for (const PlanNode& member : node.members) add_flow(sketch, step, member, flow);
    // A field that is not written in every step lasts from one to the next.
    if (node.is_conditional()) flow.read.insert(flow.changed.begin(), flow.changed.end());
}

bool have_common_name(const NameSet& some, const NameSet& others) {
    return std::ranges::any_of(some,
                               [&](const std::string& name) { return others.contains(name); });
}

bool may_run_again(const Sketch& sketch, const PhasePlan& step, const PlanNode& node) {
    if (!node.pass || node.is_conditional()) return false;
    // An adaptive step's `t` and `dt` have moved on by the time that it ends.
    const Scope& scope = step.passes[*node.pass].bound.scope;
    const bool is_op = step.passes[*node.pass].form == PassForm::op;
    return !sketch.has_adaptive_step() || !(scope.reads_numbers || is_op);
}

}  // namespace

NameSet fields_read_by(const Sketch& sketch, const PassPlan& pass) {
    const BoundPass& bound = pass.bound;
    NameSet names{bound.position, bound.other_set, bound.population, bound.other_population};
    const auto* shader = pass.spec->as<ShadertoyPassSpec>();
    for (const FieldLayout& field : shader == nullptr ? bound.nearby : FieldLayouts{}) {
        if (bound.code.read_nearby.contains(field.name) ||
            !bound.code.results.overwritten.contains(field.name))
            names.insert(field.name);
    }
    for (const FieldLayout& field : pass.swapped) {
        if (find_named(bound.written, field.name) == nullptr) names.insert(field.name);
    }
    for (const FieldLayouts* fields : {&bound.anywhere, &bound.others, &bound.live_counts}) {
        for (const FieldLayout& field : *fields) names.insert(field.name);
    }
    if (shader != nullptr) {
        for (const Channel& channel : shader->channels) names.insert(channel.field);
    }
    // Pixels that an Image pass discards keep their color, but no one counts on that.
    if (shader == nullptr || !shader->is_image) {
        for (const FieldLayout& field : pass.copied) names.insert(field.name);
    }
    for (const std::string& metric : bound.scope.metrics)
        names.merge(fields_behind(sketch, require_named(sketch.metrics, metric, "metric")));
    names.erase("");
    return names;
}

NameSet fields_changed_by(const PassPlan& pass) {
    NameSet names;
    for (const FieldLayout& field : pass.swapped) names.insert(field.name);
    return names;
}

std::vector<PlanNode> drawing_nodes(const Sketch& sketch, const PhasePlan& step) {
    std::vector<NodeFlow> flows(step.order.size());
    NameSet changed;
    // The fields that a step finds as the one before left them.
    NameSet carried;
    if (sketch.has_adaptive_step())
        carried = fields_behind(sketch, require_named(sketch.metrics, "dt", "metric"));
    // Measured fields may follow from any other, at any point of the step.
    const NameSet measured = fields_written_by(sketch.measure);
    for (size_t at = 0; at < flows.size(); ++at) {
        add_flow(sketch, step, step.order[at], flows[at]);
        if (have_common_name(flows[at].read, measured)) return {};
        for (const std::string& name : flows[at].read) {
            if (!changed.contains(name)) carried.insert(name);
        }
        changed.insert(flows[at].changed.begin(), flows[at].changed.end());
    }
    if (have_common_name(carried, measured)) return {};

    // Strike out nodes until the rest are enough by themselves.
    std::vector<bool> draws(flows.size(), true);
    const auto needs_others = [&](size_t at) {
        for (size_t other = 0; other < flows.size(); ++other) {
            if (draws[other]) continue;
            if (have_common_name(flows[other].changed, flows[at].changed) ||
                (other > at && have_common_name(flows[other].changed, flows[at].read)))
                return true;
        }
        return std::ranges::any_of(flows[at].read, [&](const std::string& name) {
            return require_named(sketch.fields, name, "field").is_scratch;
        });
    };
    for (bool struck = true; struck;) {
        struck = false;
        for (size_t at = 0; at < flows.size(); ++at) {
            if (!draws[at] || (may_run_again(sketch, step, step.order[at]) &&
                               !have_common_name(flows[at].changed, carried) && !needs_others(at)))
                continue;
            draws[at] = false;
            struck = true;
        }
    }
    std::vector<PlanNode> nodes;
    for (size_t at = 0; at < flows.size(); ++at) {
        if (draws[at]) nodes.push_back({step.order[at].repeat, step.order[at].pass});
    }
    return nodes;
}

}  // namespace runnel
