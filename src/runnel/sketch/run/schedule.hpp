#pragma once

#include <chrono>

#include "runnel/sketch/passes/fused_passes.hpp"
#include "runnel/sketch/passes/number_kernels.hpp"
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
    /// Runs only these nodes as the state's present step, untimed.
    void run_only(const std::vector<PlanNode>& nodes);
    /// Runs the present step unfused and untimed, up to so many turns of its passes. Returns the
    /// index of each turn's pass.
    std::vector<size_t> run_first_turns(int64_t turns);
    /// Runs steps, and counts them in the state.
    void advance(int64_t steps);
    /// Compiles what `advance` would need for so many steps.
    void prepare(int64_t steps);
    /// Notes that so many more steps are to come, which may repay compiling the fused kernels.
    void expect(int64_t steps);
    std::vector<PassReport> report();

private:
    /// A timer's two queries cost about as much as a small launch. So where launches are small, one
    /// step in `sampled_steps` is timed, and stands for them all.
    static constexpr int64_t sampled_steps = 16;
    enum class Timing { every_step, sample, off };

    struct Timers {
        gl::Timer every_step;
        gl::Timer samples;

        double seconds() { return every_step.seconds() + sampled_steps * samples.seconds(); }
    };
    struct TimedPass {
        std::unique_ptr<Pass> pass;
        Clock clock;
        Timers timers;
    };
    struct TimedGroup {
        FusedPasses passes;
        Timers timers;
    };

    /// Sets the clocks to the state's step, and drops any draft that an error left behind.
    void start();
    void run_step(Timing timing);
    void run(const std::vector<PlanNode>& nodes);
    /// The same for `run_first_turns`, whose `taken` it adds to.
    void run_turns(const std::vector<PlanNode>& nodes, size_t turns, std::vector<size_t>& taken);
    void run_until(const PlanNode& node, const PassSpec& spec);
    /// Moves the clocks of the nodes' passes past so many turns that are left out.
    void skip(const std::vector<PlanNode>& nodes, int64_t turns);
    void run_whole_steps(const PlanNode& node, int64_t steps);
    /// The steps from the present one on in which no pass with an `every` is due.
    int64_t usual_steps_ahead() const;
    void run_pass(size_t index, int64_t runs);
    void run_group(size_t index, int64_t rounds);
    void timed(Timers& timers, const auto& work);
    void prepare(const std::vector<PlanNode>& nodes);
    void prepare_group(size_t index, int64_t rounds);
    /// The group's kernel for so many rounds; null if there is none, or the run is too short for
    /// it.
    const FusedKernel* kernel_for(size_t group, int64_t rounds) const;
    /// The node whose group makes the whole of a usual step, if there is one.
    const PlanNode* whole_step() const;

    State& state_;
    const PhasePlan& plan_;
    /// In the order of the plan's passes and groups.
    std::vector<TimedPass> passes_;
    std::deque<TimedGroup> groups_;
    /// For an adaptive step, compiled when the first is taken.
    std::optional<TimeAdvance> time_advance_;
    bool has_small_launches_;
    Timing timing_ = Timing::every_step;
    int64_t steps_taken_ = 0;
    int64_t steps_in_samples_ = 0;
    std::chrono::steady_clock::time_point last_advanced_;
    /// The steps taken, and those that are known to come.
    int64_t expected_steps_ = 1;
};

}  // namespace runnel
