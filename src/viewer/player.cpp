#include "viewer/player.hpp"

#include <algorithm>

#include "runnel/sketch/named.hpp"

namespace runnel::viewer {
namespace {

/// At every fusion depth, these take the deep kernel, the shallow one and the single step.
constexpr int64_t steps_for_every_kernel = 53;
constexpr int64_t usual_depth = 4;
/// What steps may take of a frame, for 60 frames a second on a GPU and 20 in software.
constexpr double gpu_frame_budget = 0.011;
constexpr double software_frame_budget = 0.025;

Simulation start(Desk& desk, const Launch& launch, const Sketch& sketch) {
    SimulationOptions options{
        .backend = launch.backend, .seed = launch.seed, .params = launch.params};
    for (const auto& [field, file] : launch.inputs) {
        LoadedArray loaded = load_field(sketch, field, file);
        if (!loaded.notes.empty()) desk.notify(format_text("{}", fmt::join(loaded.notes, "; ")));
        options.inputs.emplace(field, std::move(loaded));
    }
    Simulation simulation(desk.device, sketch, std::move(options));
    simulation.prepare(steps_for_every_kernel);
    return simulation;
}

std::vector<Shape> shapes_of(const Simulation& simulation) {
    std::vector<Shape> shapes;
    for (const FieldSpec& field : simulation.sketch().fields)
        shapes.push_back(simulation.shape_of(field.name));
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

Player::Player(Desk& desk, Launch launch)
    : desk_(desk),
      launch_(std::move(launch)),
      simulation_(start(desk, launch_, load_sketch(launch_.sketch))) {
    steps_per_frame = sketch().view.steps_per_frame;
}

void Player::advance() {
    if (!playing) return;
    const int64_t left =
        pause_at ? std::max<int64_t>(0, *pause_at - simulation_.step_index()) : INT64_MAX;
    playing = false;
    ++version_;
    fills_frames ? fill_frame(left) : simulation_.step(std::min<int64_t>(steps_per_frame, left));
    playing = !pause_at || simulation_.step_index() < *pause_at;
    if (!playing) pause_at.reset();
}

void Player::fill_frame(int64_t most) {
    auto steps = static_cast<int64_t>(filling_steps_);
    if (steps > 2 * usual_depth) steps -= steps % usual_depth;
    steps = std::min(steps, most);
    const double began = now();
    simulation_.step(steps);
    simulation_.finish();
    const double budget =
        desk_.device.capabilities().software ? software_frame_budget : gpu_frame_budget;
    const double fitting = static_cast<double>(steps) * budget / (now() - began);
    filling_steps_ = std::clamp(fitting, 1.0, 1.5 * filling_steps_);
}

void Player::step_once() {
    playing = false;
    ++version_;
    simulation_.step(1);
}

void Player::restart(Launch launch) {
    simulation_ = start(desk_, launch, sketch());
    launch_ = std::move(launch);
    filling_steps_ = 1;
    diverged_ = false;
    ++version_;
    ++starts_;
}

void Player::reset() {
    restart(launch_);
}

void Player::set_param(const std::string& name, const std::string& text) {
    const std::vector<Shape> shapes = shapes_of(simulation_);
    simulation_.set_param(name, text);
    ++version_;
    const auto record = [&](const ParamSpec& param) {
        launch_.params[param.name] = format_param(param, simulation_.params().at(param.name));
    };
    record(require_named(sketch().params, name, "param"));
    if (shapes == shapes_of(simulation_)) {
        // Even at step 0, since [[init]] has run with the old value.
        diverged_ = true;
        return;
    }
    // It has started again without its inputs, but keeps the params that those had set.
    for (const ParamSpec& param : sketch().params) {
        if (!param.derived && simulation_.params().at(param.name) != param.default_value)
            record(param);
    }
    launch_.inputs.clear();
    filling_steps_ = 1;
    diverged_ = false;
    ++starts_;
    simulation_.prepare(steps_for_every_kernel);
}

void Player::set_backend(Backend backend) {
    simulation_.set_backend(backend);
    launch_.backend = backend;
    filling_steps_ = 1;
    ++version_;
    simulation_.prepare(steps_for_every_kernel);
}

void Player::paint(const Stroke& stroke) {
    simulation_.paint(stroke);
    diverged_ = true;
    ++version_;
}

void Player::load_data(const std::string& file, const std::string& field) {
    Launch launch = launch_;
    const LoadedArray loaded = load_field(sketch(), field, file);
    // The file decides what it carries, and its shape, over earlier settings.
    for (const auto& [name, value] : loaded.params) launch.params.erase(name);
    if (loaded.content != Content::pattern) {
        for (const Formula& axis : require_named(sketch().fields, field, "field").shape) {
            launch.params.erase(axis.lone_name().value_or(""));
        }
    }
    launch.inputs[field] = file;
    for (const FieldSpec& other : sketch().fields) {
        if (loaded.content == Content::table && other.name != field && has_columns(file, other))
            launch.inputs[other.name] = file;
    }
    restart(std::move(launch));
}

}  // namespace runnel::viewer
