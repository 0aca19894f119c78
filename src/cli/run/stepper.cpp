#include "cli/run/stepper.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "runnel/core/interrupts.hpp"

namespace runnel::cli {
namespace {

/// Long enough to hide the wait after each batch, short enough for a lively progress bar.
constexpr double batch_seconds = 0.25;
/// Open MPI kills its ranks within a second of asking them to stop, and a checkpoint needs that.
constexpr double split_batch_seconds = 0.1;
constexpr double fastest_growth = 32;

/// Batches are multiples of this. A split run takes the least that fuses well, so that it answers
/// a signal soon however large its steps are.
int64_t batch_unit_of(SketchRun& simulation) {
    int64_t depth = 1;
    for (const PassReport& pass : simulation.passes())
        depth = std::lcm(depth, std::max(1, pass.steps_per_pass));
    if (simulation.ranks() == nullptr) return depth > 1 ? fused_batch : 1;
    for (const int64_t other : gather_values(*simulation.ranks(), depth))
        depth = std::lcm(depth, other);
    return std::min(depth, fused_batch);
}

}  // namespace

Stepper::Stepper(SketchRun& simulation, int64_t total_steps, PrintedLines& printed)
    : simulation_(simulation),
      first_step_(simulation.step_index()),
      total_steps_(total_steps),
      printed_(printed),
      batch_unit_(batch_unit_of(simulation)),
      batch_(batch_unit_) {
    simulation_.expect(total_steps);
    simulation_.finish();
}

void Stepper::advance(int64_t max_steps) {
    if (max_steps == 0) return;
    const int64_t batch = std::min(batch_, max_steps);
    simulation_.prepare(batch);
    // A rank must not count the time for which another still compiles, or writes a file.
    if (simulation_.ranks() != nullptr) any_rank(*simulation_.ranks(), false);
    const Stopwatch stopwatch;
    simulation_.step(batch);
    simulation_.finish();
    const double taken = agree_on_batch(stopwatch.seconds());
    seconds_ += taken;
    if (batch == batch_) {
        const double aim = simulation_.ranks() == nullptr ? batch_seconds : split_batch_seconds;
        const double growth = std::min(fastest_growth, aim / taken);
        const auto wanted = static_cast<int64_t>(static_cast<double>(batch) * growth);
        batch_ = round_up(std::max<int64_t>(1, wanted), batch_unit_);
    }
    if (printed_.waiting()) progress_.wipe();
    printed_.flush();
    show_progress();
}

double Stepper::agree_on_batch(double own_seconds) {
    was_interrupted_ = interrupted();
    if (simulation_.ranks() == nullptr) return own_seconds;
    const std::array<double, 2> own{own_seconds, was_interrupted_ ? 1.0 : 0.0};
    double longest = 0;
    for (const auto& [seconds, has_signal] : gather_values(*simulation_.ranks(), own)) {
        longest = std::max(longest, seconds);
        was_interrupted_ |= has_signal != 0;
    }
    return longest;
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
