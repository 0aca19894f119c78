#include "viewer/session/player.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "viewer/session/shadertoy_controls.hpp"
#include "viewer/session/starting.hpp"

namespace runnel::viewer {
namespace {

SketchRun start(ViewerContext& context, const Launch& launch, const Sketch& sketch) {
    std::vector<std::string> notes;
    SketchRun simulation =
        start_simulation(context.device, launch, sketch, context.printed.log(), notes);
    if (!notes.empty()) context.notify(format_text("{}", fmt::join(notes, "; ")));
    return simulation;
}

}  // namespace

Player::Player(ViewerContext& context, Launch launch, const Sketch& sketch)
    : context_(context), launch_(std::move(launch)), simulation_(start(context, launch_, sketch)) {
    steps_per_frame = sketch.view.steps_per_frame;
    first_step_ = furthest_step_ = simulation_.step_index();
    is_stateless_ = simulation_.is_stateless();
}

void Player::after_compiling(const std::string& subject, const std::function<void(Launch&)>& edit,
                             const std::function<void()>& apply) {
    const auto plan = [this, edit, apply] {
        Launch launch = launch_;
        edit(launch);
        return Compiler::Build{launch, sketch().digest, apply};
    };
    context_.compiler.add({subject, plan});
}

void Player::note_change() {
    seeking_.reset();
    branches_ = needs_redraw_ = true;
    ++version_;
}

void Player::note_rebuild() {
    steps_that_fit_ = 1;
    is_stateless_ = simulation_.is_stateless();
    history_.follow_rebuild(simulation_);
    note_change();
    ++starts_;
}

void Player::restart(Launch launch, const Sketch& sketch) {
    simulation_ = start(context_, launch, sketch);
    launch_ = std::move(launch);
    note_start();
}

void Player::note_start() {
    first_step_ = furthest_step_ = simulation_.step_index();
    diverged_ = shadertoy_was_pressed_ = is_rewound_ = false;
    turns_.clear();
    history_.clear();
    note_rebuild();
    needs_redraw_ = false;
}

bool Player::has_faulted() {
    try {
        simulation_.finish();
        return false;
    } catch (const RunError&) {
        return true;
    }
}

void Player::set_debug(bool debug) {
    const auto edit = [debug](Launch& launch) { launch.debug = debug; };
    after_compiling("debug", edit, [this, debug] {
        show_turns(0);
        Launch launch = launch_;
        launch.debug = debug;
        if (has_faulted()) return restart(std::move(launch), sketch());
        simulation_.set_debug(debug ? context_.printed.log() : nullptr);
        launch_.debug = debug;
        note_rebuild();
        prepare_to_play(context_.device, simulation_);
    });
}

void Player::set_backend(Backend backend) {
    const auto edit = [backend](Launch& launch) { launch.backend = backend; };
    after_compiling("back end", edit, [this, backend] {
        show_turns(0);
        simulation_.set_backend(backend);
        launch_.backend = backend;
        note_rebuild();
        prepare_to_play(context_.device, simulation_);
    });
}

Launch Player::launch_for(const Sketch& edited, const std::string& source) const {
    Launch launch = launch_;
    launch.sketch = source;
    launch.params = carry_settings(launch.params, sketch(), edited);
    std::erase_if(launch.inputs, [&](const auto& input) {
        return find_named(edited.fields, input.first) == nullptr;
    });
    return launch;
}

void Player::reload(Sketch edited, const std::string& source) {
    show_turns(0);
    Launch launch = launch_for(edited, source);
    // An input still overrides the sketch's own file, however that has changed.
    for (const auto& input : launch.inputs) edited.data_files.erase(input.first);
    const int pace = sketch().view.steps_per_frame;
    if (has_faulted()) {
        restart(std::move(launch), edited);
    } else {
        SketchRun next = simulation_.continued_with(edited);
        prepare_to_play(context_.device, next);
        diverged_ |= edited.digest != sketch().digest;
        if (next.step_index() != simulation_.step_index()) {
            history_.clear();
            first_step_ = furthest_step_ = 0;
        }
        simulation_ = std::move(next);
        launch_ = std::move(launch);
        note_rebuild();
    }
    if (edited.view.steps_per_frame != pace) steps_per_frame = edited.view.steps_per_frame;
}

void Player::change(const std::function<void(SketchRun&)>& action) {
    show_turns(0);
    action(simulation_);
    diverged_ = true;
    note_change();
}

void Player::point_at_shadertoy(const std::optional<std::array<double, 3>>& at) {
    change([&](SketchRun& simulation) { viewer::point_at_shadertoy(simulation, at); });
    shadertoy_was_pressed_ = true;
}

void Player::set_controls(const SketchControls::Settings& settings) {
    if (!settings.empty())
        change([&](SketchRun& simulation) { simulation.change_params(settings); });
}

void Player::point(const Pointer& pointer) {
    set_controls(controls_.point(simulation_, pointer));
}

void Player::press_key(int code, bool down) {
    set_controls(controls_.press(simulation_, code, down));
    if (sketch().controls.keyboard_field.empty()) return;
    change([&](SketchRun& simulation) { viewer::press_shadertoy_key(simulation, code, down); });
    shadertoy_was_pressed_ = true;
}

void Player::paint(const Stroke& stroke) {
    change([&](SketchRun& simulation) { simulation.paint(stroke); });
}

void Player::write(const std::string& field, HostArray values) {
    simulation_.write(field, std::move(values));
    ++version_;
}

}  // namespace runnel::viewer
