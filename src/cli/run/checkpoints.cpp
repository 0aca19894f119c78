#include "cli/run/checkpoints.hpp"

namespace runnel::cli {
namespace {

constexpr double default_checkpoint_seconds = 60;

}  // namespace

Checkpoints::Checkpoints(const RunRequest& request, SketchRun& simulation, CheckpointFiles& files,
                         bool every_is_used)
    : simulation_(simulation),
      files_(files),
      steps_(request.checkpoint_steps),
      seconds_(request.checkpoint_seconds.value_or(default_checkpoint_seconds)),
      last_step_(simulation.step_index()) {
    if (!request.checkpoint_file) return;
    pattern_.emplace(*request.checkpoint_file);
    if (!steps_ && !request.checkpoint_seconds && !every_is_used) steps_ = request.every;
}

int64_t Checkpoints::steps_to_next() const {
    return steps_ ? last_step_ + *steps_ - simulation_.step_index() : INT64_MAX;
}

bool Checkpoints::is_due() const {
    return pattern_ && (steps_ ? steps_to_next() <= 0 : since_last_.seconds() >= seconds_);
}

void Checkpoints::save() {
    if (!pattern_) return;
    last_step_ = simulation_.step_index();
    if (const auto moved = files_.save(pattern_->at(last_step_), simulation_)) {
        note(*moved);
    }
    since_last_ = {};
}

}  // namespace runnel::cli
