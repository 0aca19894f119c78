// How a Player moves its run in time: playing, rewinding, and stepping pass by pass.
#include <algorithm>
#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "viewer/session/player.hpp"
#include "viewer/session/shadertoy_controls.hpp"

namespace runnel::viewer {
namespace {

constexpr int64_t default_depth = 4;
/// The seconds of a frame that steps may take, for 60 frames/s on a GPU and 20 in software.
constexpr double gpu_frame_budget = 0.011;
constexpr double software_frame_budget = 0.025;
constexpr double snapshot_seconds = 0.25;

void shift_shader_clock(SketchRun& simulation, double time_shift, double delta_shift) {
    simulation.change_params({{time_shift_param, format_text("{}", time_shift)},
                              {delta_shift_param, format_text("{}", delta_shift)}});
}

}  // namespace

void Player::advance() {
    if (seeking_) return go_on_seeking();
    if (!playing) return rest();
    set_controls(controls_.refresh(simulation_));
    show_turns(0);
    const int64_t left =
        pause_at ? std::max<int64_t>(0, *pause_at - simulation_.step_index()) : INT64_MAX;
    playing = false;
    if (real_time && has_clock(sketch())) {
        step_in_real_time(left);
    } else if (left > 0) {
        wall_clock_.stop();
        keep_history();
        fills_frames ? fill_frame(left) : step(std::min<int64_t>(steps_per_frame, left));
    }
    playing = !pause_at || simulation_.step_index() < *pause_at;
    if (!playing) pause_at.reset();
}

void Player::rest() {
    wall_clock_.stop();
    if (!std::exchange(needs_redraw_, false)) return;
    ++version_;
    simulation_.redraw();
}

void Player::step_in_real_time(int64_t max_steps) {
    const int64_t due = std::min(max_steps, wall_clock_.steps_due(simulation_, speed));
    if (due == 0) return;
    if (is_stateless_) {
        simulation_.skip_to(simulation_.step_index() + due - 1);
    } else if (has_shader_clock(sketch())) {
        // As on Shadertoy, a slow frame is still one frame, with a longer iTimeDelta.
        const ParamValues& params = simulation_.params();
        const double lost = static_cast<double>(due - 1) / params.at(frame_rate_param);
        if (lost > 0 || params.at(delta_shift_param) > 0) {
            shift_shader_clock(simulation_, params.at(time_shift_param) + lost, lost);
            diverged_ = branches_ = true;
        }
    }
    keep_history();
    is_stateless_ || has_shader_clock(sketch()) ? step(1) : fill_frame(due);
}

void Player::keep_history() {
    const int64_t step = simulation_.step_index();
    if (std::exchange(branches_, false)) history_.branch_at(step);
    if (std::exchange(is_rewound_, false)) {
        furthest_step_ = step;
        next_snapshot_time_ = 0;
    }
    if (is_stateless_ || (now() < next_snapshot_time_ && !history_.entries().empty())) return;
    history_.record(simulation_);
    next_snapshot_time_ = now() + snapshot_seconds;
}

void Player::step(int64_t steps) {
    ++version_;
    steps_taken_ += steps;
    needs_redraw_ = false;
    if (steps > 0 && (shadertoy_was_pressed_ || controls_.has_new_press())) {
        simulation_.step(1);
        --steps;
        if (std::exchange(shadertoy_was_pressed_, false)) end_shadertoy_presses(simulation_);
        simulation_.change_params(controls_.end_presses(simulation_));
        history_.branch_at(simulation_.step_index());
    }
    simulation_.step(steps);
}

void Player::fill_frame(int64_t max_steps) {
    auto steps = static_cast<int64_t>(steps_that_fit_);
    if (steps > 2 * default_depth) steps -= steps % default_depth;
    steps = std::min(steps, max_steps);
    const double began = now();
    step(steps);
    simulation_.finish();
    const double budget =
        context_.device.engine().capabilities().software ? software_frame_budget : gpu_frame_budget;
    const double fitting = static_cast<double>(steps) * budget / (now() - began);
    steps_that_fit_ = std::clamp(fitting, 1.0, 1.5 * steps_that_fit_);
}

void Player::step_once() {
    playing = false;
    seeking_.reset();
    show_turns(0);
    set_controls(controls_.refresh(simulation_));
    keep_history();
    step(1);
}

void Player::toggle_playing() {
    playing = !is_moving();
    seeking_.reset();
}

void Player::toggle_max() {
    fills_frames = !fills_frames || (real_time && has_clock(sketch()));
    real_time = false;
}

std::array<int64_t, 2> Player::span() const {
    const int64_t step = simulation_.step_index();
    if (is_stateless_) return {std::min<int64_t>(1, step), std::max(step, furthest_step_)};
    if (history_.entries().empty()) return {step, step};
    return {history_.entries().front().snapshot.step,
            std::max(step, history_.entries().back().snapshot.step)};
}

void Player::restore(const History::Entry& entry) {
    simulation_.restore(entry.snapshot);
    if (has_shader_clock(sketch())) {
        shift_shader_clock(simulation_, entry.params.at(time_shift_param),
                           entry.params.at(delta_shift_param));
    }
    shadertoy_was_pressed_ = false;
    simulation_.change_params(controls_.end_presses(simulation_));
    note_change();
    // A snapshot has the picture as it was, unless the code or params have changed since.
    needs_redraw_ = entry.reach(simulation_) == entry.snapshot.step;
}

void Player::seek(int64_t step) {
    show_turns(0);
    playing = false;
    pause_at.reset();
    const int64_t present = simulation_.step_index();
    if (is_stateless_) {
        furthest_step_ = span()[1];
        simulation_.skip_to(std::max<int64_t>(1, step));
        return note_change();
    }
    if (!is_rewound_ && !has_faulted()) {
        // The present is kept too, so that the user can come back to it.
        if (branches_) history_.branch_at(present);
        history_.record(simulation_);
        branches_ = false;
    }
    if (history_.entries().empty()) {
        if (step < present) {
            throw_input_error(
                "the state is too large to keep snapshots of in {}; Reset starts again",
                describe_bytes(history_.budget()));
        }
        seeking_ = step;
        return;
    }
    const History::Entry& entry = history_.entry_for(step, simulation_);
    const bool is_last = &entry == &history_.entries().back();
    const int64_t first = entry.snapshot.step;
    const int64_t goal = std::max(first, is_last ? step : std::min(step, entry.reach(simulation_)));
    const bool is_on_the_way = replayed_version_ == version_ && first <= present && present <= goal;
    if (!is_on_the_way) restore(entry);
    is_rewound_ = branches_ = true;
    replayed_version_ = version_;
    seeking_ = goal;
}

void Player::go_on_seeking() {
    const int64_t goal = std::exchange(seeking_, std::nullopt).value();
    const int64_t present = simulation_.step_index();
    if (present >= goal) return rest();
    // Steps past the last snapshot are new, and not a replay.
    const bool is_new = present >= span()[1];
    if (is_new) keep_history();
    fill_frame((is_new ? goal : std::min(goal, span()[1])) - present);
    if (!is_new) replayed_version_ = version_;
    if (simulation_.step_index() < goal) seeking_ = goal;
}

void Player::forget_history() {
    history_.clear();
    undo_.reset();
    seeking_.reset();
    is_rewound_ = false;
}

void Player::show_turns(int64_t turns) {
    if (turns == 0 && turns_.empty()) return;
    if (turns > 0) {
        playing = false;
        seeking_.reset();
        rest();
    }
    ++version_;
    turns_.clear();
    turns_ = simulation_.show_turns(turns);
    if (std::ssize(turns_) == turns) return;
    turns_.clear();
    simulation_.show_turns(0);
    step_once();
}

void Player::show_turns_through(size_t pass) {
    show_turns(0);
    const std::vector<size_t> all = simulation_.show_turns(INT64_MAX);
    simulation_.show_turns(0);
    const auto last = std::find(all.rbegin(), all.rend(), pass);
    if (last == all.rend()) return context_.notify("That pass does not run in this step");
    show_turns(all.rend() - last);
}

}  // namespace runnel::viewer
