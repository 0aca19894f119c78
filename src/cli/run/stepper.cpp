#include "cli/run/stepper.hpp"

#include <algorithm>

namespace runnel::cli {
namespace {

/// Long enough to hide the wait after each batch, short enough for a lively progress bar.
constexpr double batch_seconds = 0.25;
constexpr double fastest_growth = 32;

bool fuses_steps(SketchRun& simulation) {
    return std::ranges::any_of(simulation.passes(),
                               [](const PassReport& pass) { return pass.steps_per_pass > 1; });
}

}  // namespace

Stepper::Stepper(SketchRun& simulation, int64_t total_steps, PrintedLines& printed)
    : simulation_(simulation),
      first_step_(simulation.step_index()),
      total_steps_(total_steps),
      printed_(printed),
      batch_unit_(fuses_steps(simulation) ? fused_batch : 1),
      batch_(batch_unit_) {
    simulation_.expect(total_steps);
    simulation_.finish();
}

void Stepper::advance(int64_t max_steps) {
    if (max_steps == 0) return;
    const int64_t batch = std::min(batch_, max_steps);
    simulation_.prepare(batch);
    const Stopwatch stopwatch;
    simulation_.step(batch);
    simulation_.finish();
    const double taken = stopwatch.seconds();
    seconds_ += taken;
    if (batch == batch_) {
        const double growth = std::min(fastest_growth, batch_seconds / taken);
        const auto wanted = static_cast<int64_t>(static_cast<double>(batch) * growth);
        batch_ = round_up(std::max<int64_t>(1, wanted), batch_unit_);
    }
    if (printed_.waiting()) progress_.wipe();
    printed_.flush();
    show_progress();
}

void Stepper::show_progress() {
    const auto done = static_cast<double>(steps());
    const auto total = static_cast<double>(total_steps_);
    const double rate = done / elapsed_.seconds();
    progress_.update(
        done / total,
        format_text(
            "{:.0f}/{:.0f}, {:.{}f} steps/s, {}", done, total, rate, rate < 10 ? 2 : 0,
            status_.empty() ? format_text("{:.0f} s left", (total - done) / rate) : status_));
}

}  // namespace runnel::cli
