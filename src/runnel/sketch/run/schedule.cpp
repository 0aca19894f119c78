#include "runnel/sketch/run/schedule.hpp"

namespace runnel {

Schedule::Schedule(State& state, const PhasePlan& plan) : state_(state), plan_(plan) {
    for (const PassPlan& pass : plan.passes) {
        passes_.push_back({pass.sums                   ? make_pairs_pass(state, pass, *pass.sums)
                           : pass.form == PassForm::op ? make_op_pass(state, pass)
                                                       : make_cells_pass(state, pass),
                           pass.clock, state.device.engine().make_timer()});
    }
}

void Schedule::run(size_t index, int64_t runs) {
    if (runs == 0 || plan_.passes[index].idle) return;
    auto& [pass, clock, timer] = passes_[index];
    clock.step = state_.step;
    timer.start();
    pass->run(clock, runs);
    timer.stop();
    clock.advance(runs);
}

void Schedule::run(const std::vector<PlanNode>& nodes) {
    for (const PlanNode& node : nodes) {
        if (node.pass) {
            run(*node.pass, node.repeat);
        } else {
            for (int64_t round = 0; round < node.repeat; ++round) run(node.members);
        }
    }
}

void Schedule::run_once() {
    for (TimedPass& pass : passes_) pass.clock.visit = 0;
    run(plan_.order);
}

void Schedule::advance(int64_t steps) {
    if (plan_.fuses_steps) {
        run(0, steps * passes_.front().clock.visits_per_step);
        state_.step += steps;
        ++state_.version;
        return;
    }
    for (; steps > 0; --steps) {
        state_.debug ? state_.run_undoably([&] { run_once(); }) : run_once();
        ++state_.step;
        ++state_.version;
    }
}

void Schedule::prepare(const std::vector<PlanNode>& nodes) {
    for (const PlanNode& node : nodes)
        node.pass ? passes_[*node.pass].pass->prepare(node.repeat) : prepare(node.members);
}

void Schedule::prepare(int64_t steps) {
    if (steps == 0) return;
    if (!plan_.fuses_steps) return prepare(plan_.order);
    passes_.front().pass->prepare(steps * passes_.front().clock.visits_per_step);
}

std::vector<PassReport> Schedule::report() {
    std::vector<PassReport> reports = report_passes(plan_);
    for (size_t index = 0; index < reports.size(); ++index)
        reports[index].seconds = passes_[index].timer.seconds();
    return reports;
}

}  // namespace runnel
