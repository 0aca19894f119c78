#include "viewer/session/player.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "runnel/sketch/analysis/start_params.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "viewer/session/shadertoy_controls.hpp"
#include "viewer/session/starting.hpp"

namespace runnel::viewer {
namespace {

/// For this long, a second Reset keeps the longer of the two runs for undoing.
constexpr double undo_seconds = 10;

SketchRun start(ViewerContext& context, const Launch& launch, const Sketch& sketch) {
    std::vector<std::string> notes;
    SketchRun simulation =
        start_simulation(context.device, launch, sketch, context.printed.log(), notes);
    if (!notes.empty()) context.notify(format_text("{}", fmt::join(notes, "; ")));
    return simulation;
}

std::vector<Shape> shapes_of(const SketchRun& simulation) {
    std::vector<Shape> shapes;
    for (const FieldSpec& field : simulation.sketch().fields)
        shapes.push_back(evaluate_shape(field, simulation.params()));
    return shapes;
}

/// Whether the settings change one of these params.
bool changes_any(const SketchRun& simulation, const std::map<std::string, std::string>& texts,
                 const NameSet& names) {
    const Sketch& sketch = simulation.sketch();
    return std::ranges::any_of(parse_settings(sketch, by_component(sketch, texts)),
                               [&](const auto& setting) {
                                   return names.contains(setting.first) &&
                                          setting.second != simulation.params().at(setting.first);
                               });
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

void Player::reset() {
    show_turns(0);
    std::optional<Undo> undo = std::exchange(before_reset_, std::nullopt);
    // A second Reset in a row has little to lose, and must not drop what the first one kept.
    const bool is_worth_more = !undo || simulation_.step_index() >= undo->entry.snapshot.step ||
                               now() > undo->made + undo_seconds;
    if (is_worth_more && (simulation_.step_index() > first_step_ || diverged_) &&
        history_.has_room_for(simulation_) && !has_faulted())
        undo = {{simulation_.snapshot(nullptr), simulation_.params()}, now()};
    restart(launch_, sketch());
    before_reset_ = std::move(undo);
}

bool Player::can_undo_reset() const {
    return before_reset_ && simulation_.fits(before_reset_->entry.snapshot);
}

void Player::undo_reset() {
    if (!can_undo_reset()) return;
    show_turns(0);
    restore(std::exchange(before_reset_, std::nullopt).value().entry);
    history_.clear();
    furthest_step_ = simulation_.step_index();
    playing = is_rewound_ = false;
    diverged_ = true;
}

void Player::set_param(const std::string& name, const std::string& text) {
    request_params({{name, text}}, false);
}

void Player::set_params(const std::map<std::string, std::string>& texts) {
    request_params(texts, changes_any(simulation_, texts, start_only_params(sketch())));
}

void Player::request_params(const std::map<std::string, std::string>& texts, bool restarts) {
    std::string subject = "params";
    for (const auto& setting : texts) subject += " " + setting.first;
    const NameSet structural = with_source_params(sketch(), structural_params(sketch()));
    if (!changes_any(simulation_, texts, structural) && !context_.compiler.has(subject))
        return apply_params(texts, restarts);
    const auto edit = [this, texts](Launch& launch) {
        // The inputs and checkpoint may be of another shape, and the present params stand for them.
        launch.params = simulation_.checkpoint_without_fields().params;
        for (const auto& [name, text] : by_component(sketch(), texts)) launch.params[name] = text;
        launch.inputs.clear();
        launch.resume.clear();
    };
    after_compiling(subject, edit, [this, texts, restarts] {
        apply_params(texts, restarts);
        is_stateless_ = simulation_.is_stateless();
        prepare_to_play(context_.device, simulation_);
    });
}

void Player::apply_params(const std::map<std::string, std::string>& texts, bool restarts) {
    show_turns(0);
    const std::vector<Shape> shapes = shapes_of(simulation_);
    simulation_.change_params(texts);
    note_change();
    const auto record = [&](const ParamSpec& param) {
        launch_.params[param.name] = format_option(param, simulation_.params().at(param.name));
    };
    launch_.params = by_component(sketch(), launch_.params);
    for (const auto& setting : by_component(sketch(), texts))
        record(require_named(sketch().params, setting.first, "param"));
    if (shapes == shapes_of(simulation_)) {
        // Even at step 0, since [[init]] has run with the old value.
        diverged_ = true;
        if (restarts) reset();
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
    first_step_ = furthest_step_ = 0;
    diverged_ = is_rewound_ = false;
    history_.clear();
    note_rebuild();
}

void Player::load_data(const std::string& file, const std::string& field,
                       const std::string& notice) {
    const auto edit = [this, file, field](Launch& launch) {
        add_input(launch, sketch(), file, field);
    };
    after_compiling("data for " + field, edit, [this, edit, notice] {
        Launch launch = launch_;
        edit(launch);
        restart(std::move(launch), sketch());
        // A shader has no picture before its first frame.
        if (!playing && has_shader_clock(sketch())) step_once();
        if (!notice.empty()) context_.notify(notice);
    });
}

}  // namespace runnel::viewer
