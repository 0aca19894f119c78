#pragma once

#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/plan/step_plan.hpp"
#include "runnel/sketch/run/pass_report.hpp"

namespace runnel {

/// Runs and times the passes of one phase, in the order of its plan.
class Schedule {
public:
    /// Compiles the passes. The state and the plan must outlive the schedule.
    Schedule(State& state, const PhasePlan& plan);

    /// Runs every pass as the state's present step.
    void run_once();
    /// Runs steps, and counts them in the state.
    void advance(int64_t steps);
    /// Compiles what `advance` would need for so many steps.
    void prepare(int64_t steps);
    std::vector<PassReport> report();

private:
    struct TimedPass {
        std::unique_ptr<Pass> pass;
        Clock clock;
        gl::Timer timer;
    };

    void run(const std::vector<PlanNode>& nodes);
    void run(size_t index, int64_t runs);
    void prepare(const std::vector<PlanNode>& nodes);

    State& state_;
    const PhasePlan& plan_;
    /// In the order of the plan's passes.
    std::vector<TimedPass> passes_;
};

}  // namespace runnel
