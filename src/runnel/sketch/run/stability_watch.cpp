#include "runnel/sketch/run/stability_watch.hpp"

namespace runnel {
namespace {

/// The time between checks, as a multiple of the time that one takes.
constexpr int check_spacing = 200;
constexpr std::chrono::milliseconds first_check_after{100};

}  // namespace

StabilityWatch::StabilityWatch(SketchRun& simulation)
    : simulation_(simulation),
      checked_step_(simulation.step_index()),
      // Counting compiles the check's kernels, so later checks are timed without compiling.
      non_finite_at_start_(simulation.count_non_finite()),
      next_check_(Clock::now() + first_check_after) {}

void StabilityWatch::check() {
    if (checked_step_ == simulation_.step_index()) return;
    checked_step_ = simulation_.step_index();
    const Clock::time_point began = Clock::now();
    const int64_t count = simulation_.count_non_finite();
    if (count == 0) {
        non_finite_at_start_ = 0;
    } else if (count >= non_finite_at_start_) {
        simulation_.require_finite();
    }
    simulation_.require_within_limits();
    const Clock::time_point ended = Clock::now();
    next_check_ = ended + check_spacing * (ended - began);
}

void StabilityWatch::check_if_due() {
    const bool is_due = Clock::now() >= next_check_;
    Communicator* const ranks = simulation_.ranks();
    // The rank whose last check took longest sets the pace.
    if (ranks == nullptr ? is_due : !any_rank(*ranks, !is_due)) check();
}

}  // namespace runnel
