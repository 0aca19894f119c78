#include "viewer/session/player.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/model/grid.hpp"
#include "viewer/session/shadertoy_controls.hpp"

namespace runnel::viewer {
namespace {

/// At any fusion depth, this many steps use the deep, the shallow and the single-step kernel.
constexpr int64_t steps_for_every_kernel = 53;
constexpr int64_t default_depth = 4;
/// The seconds of a frame that steps may take, for 60 frames/s on a GPU and 20 in software.
constexpr double gpu_frame_budget = 0.011;
constexpr double software_frame_budget = 0.025;

/// Checks the view and compiles the kernels, so that an error comes now and not in every frame.
SketchRun prepared(SketchRun simulation) {
    default_view_settings(simulation);
    simulation.expect();
    simulation.prepare(steps_for_every_kernel);
    return simulation;
}

SketchRun start(ViewerContext& context, const Launch& launch, const Sketch& sketch) {
    RunOptions options{.backend = launch.backend,
                       .seed = launch.seed.value_or(0),
                       .params = launch.params,
                       .recalls_tuning = true,
                       .debug = launch.debug ? context.printed.log() : nullptr};
    if (!launch.resume.empty()) {
        Checkpoint saved = load_checkpoint(launch.resume);
        if (!saved.sweep.empty()) {
            throw_input_error(
                "{} is of an ensemble, and the viewer runs one simulation; in Python, "
                "Simulation(resume=...).view() shows each member",
                launch.resume);
        }
        saved.seed = launch.seed.value_or(saved.seed);
        options.resume = std::make_shared<Checkpoint>(std::move(saved));
    }
    for (const auto& [field, file] : launch.inputs) {
        LoadedArray loaded = load_field(sketch, field, file);
        if (!loaded.notes.empty()) context.notify(format_text("{}", fmt::join(loaded.notes, "; ")));
        options.inputs.emplace(field, std::move(loaded));
    }
    SketchRun simulation(context.device, sketch, std::move(options));
    const std::vector<std::string> notes = simulation.notes();
    if (!notes.empty()) context.notify(format_text("{}", fmt::join(notes, "; ")));
    return prepared(std::move(simulation));
}

std::vector<Shape> shapes_of(const SketchRun& simulation) {
    std::vector<Shape> shapes;
    for (const FieldSpec& field : simulation.sketch().fields)
        shapes.push_back(evaluate_shape(field, simulation.params()));
    return shapes;
}

bool has_columns(const std::string& file, const FieldSpec& field) {
    if (field.columns.empty()) return false;
    try {
        load_array(format_text("{}:{}", file, fmt::join(field.columns, ",")));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

Player::Player(ViewerContext& context, Launch launch, const Sketch& sketch)
    : context_(context), launch_(std::move(launch)), simulation_(start(context, launch_, sketch)) {
    steps_per_frame = sketch.view.steps_per_frame;
    first_step_ = simulation_.step_index();
}

void Player::advance() {
    if (!playing) return;
    const int64_t left =
        pause_at ? std::max<int64_t>(0, *pause_at - simulation_.step_index()) : INT64_MAX;
    playing = false;
    ++version_;
    fills_frames ? fill_frame(left) : step(std::min<int64_t>(steps_per_frame, left));
    playing = !pause_at || simulation_.step_index() < *pause_at;
    if (!playing) pause_at.reset();
}

void Player::step(int64_t steps) {
    if (steps > 0 && shadertoy_was_pressed_) {
        simulation_.step(1);
        --steps;
        end_shadertoy_presses(simulation_);
        shadertoy_was_pressed_ = false;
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
    ++version_;
    step(1);
}

void Player::note_rebuild() {
    steps_that_fit_ = 1;
    ++version_;
    ++starts_;
}

void Player::restart(Launch launch, const Sketch& sketch) {
    simulation_ = start(context_, launch, sketch);
    launch_ = std::move(launch);
    first_step_ = simulation_.step_index();
    diverged_ = shadertoy_was_pressed_ = false;
    note_rebuild();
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
    Launch launch = launch_;
    launch.debug = debug;
    if (has_faulted()) return restart(std::move(launch), sketch());
    simulation_.set_debug(debug ? context_.printed.log() : nullptr);
    launch_.debug = debug;
    note_rebuild();
    simulation_.prepare(steps_for_every_kernel);
}

void Player::reload(Sketch edited, const std::string& source) {
    Launch launch = launch_;
    launch.sketch = source;
    launch.params = carry_settings(launch.params, sketch(), edited);
    std::erase_if(launch.inputs, [&](const auto& input) {
        return find_named(edited.fields, input.first) == nullptr;
    });
    // An input still overrides the sketch's own file, however that has changed.
    for (const auto& input : launch.inputs) edited.data_files.erase(input.first);
    const int pace = sketch().view.steps_per_frame;
    if (has_faulted()) {
        restart(std::move(launch), edited);
    } else {
        const bool same_files = edited.digest == sketch().digest;
        simulation_ = prepared(simulation_.continued_with(edited));
        launch_ = std::move(launch);
        diverged_ |= !same_files;
        note_rebuild();
    }
    if (edited.view.steps_per_frame != pace) steps_per_frame = edited.view.steps_per_frame;
}

void Player::point_at_shadertoy(const std::optional<std::array<double, 3>>& at) {
    viewer::point_at_shadertoy(simulation_, at);
    diverged_ = shadertoy_was_pressed_ = true;
}

void Player::press_shadertoy_key(int code, bool down) {
    viewer::press_shadertoy_key(simulation_, code, down);
    diverged_ = shadertoy_was_pressed_ = true;
    ++version_;
}

void Player::reset() {
    restart(launch_, sketch());
}

void Player::set_param(const std::string& name, const std::string& text) {
    const std::vector<Shape> shapes = shapes_of(simulation_);
    simulation_.set_param(name, text);
    ++version_;
    const auto record = [&](const ParamSpec& param) {
        launch_.params[param.name] = format_option(param, simulation_.params().at(param.name));
    };
    launch_.params = by_component(sketch(), launch_.params);
    for (const auto& setting : by_component(sketch(), {{name, text}}))
        record(require_named(sketch().params, setting.first, "param"));
    if (shapes == shapes_of(simulation_)) {
        // Even at step 0, since [[init]] has run with the old value.
        diverged_ = true;
        return;
    }
    // A shape changed, so the run restarted without its inputs. It keeps the params they had set.
    for (const ParamSpec& param : sketch().params) {
        if (!param.derived && param.candidates.empty() &&
            simulation_.params().at(param.name) != default_of(param, simulation_.params()))
            record(param);
    }
    if (!launch_.resume.empty()) launch_.seed = simulation_.checkpoint_without_fields().seed;
    launch_.inputs.clear();
    launch_.resume.clear();
    first_step_ = 0;
    diverged_ = false;
    note_rebuild();
    simulation_.prepare(steps_for_every_kernel);
}

void Player::set_backend(Backend backend) {
    simulation_.set_backend(backend);
    launch_.backend = backend;
    steps_that_fit_ = 1;
    ++version_;
    simulation_.prepare(steps_for_every_kernel);
}

void Player::paint(const Stroke& stroke) {
    simulation_.paint(stroke);
    diverged_ = true;
    ++version_;
}

void Player::write(const std::string& field, HostArray values) {
    simulation_.write(field, std::move(values));
    ++version_;
}

void Player::load_data(const std::string& file, const std::string& field) {
    Launch launch = launch_;
    const LoadedArray loaded = load_field(sketch(), field, file);
    launch.params = by_component(sketch(), launch.params);
    // The file's own params and shape override earlier settings.
    for (const auto& [name, value] : loaded.params) launch.params.erase(name);
    if (loaded.params.contains("box")) {
        for (const char* side : {"box_y", "box_z"}) launch.params.erase(side);
    }
    if (loaded.content != Content::pattern && population_of(sketch(), field) == nullptr) {
        for (const Formula& axis : require_named(sketch().fields, field, "field").shape) {
            launch.params.erase(axis.lone_name().value_or(""));
        }
    }
    launch.inputs[field] = file;
    launch.resume.clear();
    for (const FieldSpec& other : sketch().fields) {
        const bool has_rows = loaded.content == Content::table || loaded.content == Content::atoms;
        if (has_rows && other.name != field && has_columns(file, other))
            launch.inputs[other.name] = file;
    }
    restart(std::move(launch), sketch());
}

}  // namespace runnel::viewer
