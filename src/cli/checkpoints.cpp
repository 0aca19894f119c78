#include "cli/checkpoints.hpp"

#include <atomic>
#include <csignal>

namespace runnel::cli {
namespace {

constexpr double usual_seconds = 60;

std::atomic<bool> was_interrupted = false;

}  // namespace

void catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) { was_interrupted = true; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool interrupted() {
    return was_interrupted;
}

Checkpoints::Checkpoints(const RunRequest& request, SketchRun& simulation, bool every_is_used)
    : file_(request.checkpoint_file),
      simulation_(simulation),
      steps_(request.checkpoint_steps),
      seconds_(request.checkpoint_seconds.value_or(usual_seconds)),
      last_step_(simulation.step_index()) {
    if (file_ && !steps_ && !request.checkpoint_seconds && !every_is_used) steps_ = request.every;
}

int64_t Checkpoints::steps_to_next() const {
    return steps_ ? last_step_ + *steps_ - simulation_.step_index() : INT64_MAX;
}

bool Checkpoints::is_due() const {
    return file_ && (steps_ ? steps_to_next() <= 0 : since_last_.seconds() >= seconds_);
}

void Checkpoints::save() {
    if (!file_) return;
    stage_checkpoint(*file_, simulation_.checkpoint()).commit();
    last_step_ = simulation_.step_index();
    since_last_ = {};
}

}  // namespace runnel::cli
