// Looking into a run, and moving about in it.
#include "runnel/sketch/passes/data_flow.hpp"
#include "runnel/sketch/run/runner.hpp"
#include "runnel/sketch/state/snapshot.hpp"

namespace runnel {

void SketchRun::redraw() {
    State& state = runner_->state;
    const std::vector<PlanNode> nodes = drawing_nodes(sketch(), plan().step);
    if (state.step == 0 || nodes.empty()) return;
    const auto draw = [&] { runner_->compiled->steps.run_only(nodes); };
    --state.step;
    try {
        state.debug ? state.run_undoably(draw) : draw();
    } catch (...) {
        ++state.step;
        throw;
    }
    ++state.step;
    ++state.version;
}

bool SketchRun::is_stateless() const {
    const PhasePlan& step = plan().step;
    return !step.order.empty() && !sketch().has_adaptive_step() &&
           drawing_nodes(sketch(), step).size() == step.order.size();
}

void SketchRun::skip_to(int64_t step) {
    if (step < 0 || step >= INT32_MAX)
        throw_input_error("there is no step {}: a run has from 0 to {}", step, INT32_MAX);
    State& state = runner_->state;
    for (RunMember& member : state.members) {
        Timeline& timeline = member.timeline;
        // A timeline's origin must not lie after the present.
        if (timeline.origin_step > step) timeline = {timeline.raw_time_at(step), step, timeline.dt};
    }
    state.step = step;
    ++state.version;
}

std::vector<size_t> SketchRun::show_turns(int64_t turns) {
    State& state = runner_->state;
    std::optional<FieldHold>& held = runner_->step_start;
    if (turns == 0 && !held) return {};
    held.reset();
    // Held fields cannot be updated in place, so the turns took copies that steps do not need.
    state.pool->drop_unused();
    if (turns == 0) return {};
    held.emplace(state);
    for (Field& field : state.fields) held->add(field);
    try {
        return runner_->compiled->steps.run_first_turns(turns);
    } catch (...) {
        held.reset();
        throw;
    }
}

int64_t SketchRun::snapshot_bytes() const {
    return runnel::snapshot_bytes(runner_->state);
}

Snapshot SketchRun::snapshot(const Snapshot* earlier) {
    return take_snapshot(runner_->state, earlier);
}

bool SketchRun::fits(const Snapshot& saved) const {
    return runnel::fits(saved, runner_->state);
}

void SketchRun::restore(const Snapshot& saved) {
    restore_snapshot(runner_->state, saved);
}

}  // namespace runnel
