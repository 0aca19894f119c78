// The changes to a Player that may start its run again, and the way back from those.
#include <algorithm>
#include <utility>

#include "runnel/core/named.hpp"
#include "runnel/sketch/analysis/start_params.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "viewer/session/player.hpp"
#include "viewer/session/starting.hpp"

namespace runnel::viewer {
namespace {

/// For this long, a second Reset keeps the longer of the two runs for undoing.
constexpr double undo_seconds = 10;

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

std::optional<Player::Undo> Player::make_undo() {
    show_turns(0);
    const int64_t step = simulation_.step_index();
    // A second restart in a row has little to lose, and must not drop what the first one kept.
    const bool is_worth_less = undo_ && now() < undo_->made + undo_seconds &&
                               step < undo_->history.entries().back().snapshot.step;
    if (is_worth_less || (step == first_step_ && !diverged_) ||
        !history_.has_room_for(simulation_) || has_faulted())
        return std::nullopt;
    Undo undo{history_, launch_, now()};
    if (branches_) undo.history.branch_at(step);
    undo.history.record(simulation_);
    undo.history.keep_ends();
    return undo;
}

void Player::restart_undoably(Launch launch) {
    std::optional<Undo> undo = make_undo();
    restart(std::move(launch), sketch());
    if (undo) undo_ = std::move(undo);
}

void Player::reset() {
    restart_undoably(launch_);
}

bool Player::can_undo_reset() const {
    if (!undo_) return false;
    const History::Entry& last = undo_->history.entries().back();
    return last.digest == sketch().digest || simulation_.fits(last.snapshot);
}

void Player::undo_reset() {
    if (!can_undo_reset()) return;
    show_turns(0);
    const History::Entry& last = undo_->history.entries().back();
    if (last.digest == sketch().digest) {
        Launch launch = launch_;
        launch.params = undo_->launch.params;
        launch.inputs = undo_->launch.inputs;
        launch.resume = undo_->launch.resume;
        restart(std::move(launch), sketch());
    }
    if (!simulation_.fits(last.snapshot))
        throw_input_error("the run's inputs have changed, so its old state no longer fits it");
    restore(last);
    history_ = std::exchange(undo_, std::nullopt).value().history;
    history_.follow_rebuild(simulation_);
    furthest_step_ = simulation_.step_index();
    playing = is_rewound_ = false;
    diverged_ = true;
}

void Player::set_param(const std::string& name, const std::string& text) {
    request_params({{name, text}}, false);
}

void Player::set_params(const std::map<std::string, std::string>& texts, bool restarts) {
    request_params(texts, restarts || changes_any(simulation_, texts, start_only_params(sketch())));
}

void Player::request_params(const std::map<std::string, std::string>& texts, bool restarts) {
    std::string subject = "params";
    for (const auto& setting : texts) subject += " " + setting.first;
    const NameSet structural = with_source_params(sketch(), structural_params(sketch()));
    if (!changes_any(simulation_, texts, structural) && !context_.compiler.has(subject))
        return apply_params(texts, restarts ? make_undo() : std::nullopt, restarts);
    const auto edit = [this, texts](Launch& launch) {
        // The inputs and checkpoint may be of another shape, and the present params stand for them.
        launch.params = simulation_.checkpoint_without_fields().params;
        for (const auto& [name, text] : by_component(sketch(), texts)) launch.params[name] = text;
        launch.inputs.clear();
        launch.resume.clear();
    };
    after_compiling(subject, edit, [this, texts, restarts] {
        apply_params(texts, make_undo(), restarts);
        is_stateless_ = simulation_.is_stateless();
        prepare_to_play(context_.device, simulation_);
    });
}

void Player::apply_params(const std::map<std::string, std::string>& texts, std::optional<Undo> undo,
                          bool restarts) {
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
    const std::vector<Shape> new_shapes = shapes_of(simulation_);
    if (undo && (restarts || shapes != new_shapes)) undo_ = std::move(undo);
    if (shapes == new_shapes) {
        // Even at step 0, since [[init]] has run with the old value.
        diverged_ = true;
        if (restarts) restart(launch_, sketch());
        return;
    }
    // A shape changed, so the run restarted without its inputs. It keeps the params they had set.
    for (const ParamSpec& param : sketch().params) {
        if (!param.derived && !param.hidden && param.candidates.empty() &&
            simulation_.params().at(param.name) != default_of(param, simulation_.params()))
            record(param);
    }
    if (!launch_.resume.empty()) launch_.seed = simulation_.checkpoint_without_fields().seed;
    launch_.resume.clear();
    // An input that still fits its field, such as a shader's picture, is read again.
    for (size_t index = 0; index < shapes.size(); ++index) {
        if (shapes[index] != new_shapes[index]) launch_.inputs.erase(sketch().fields[index].name);
    }
    if (!launch_.inputs.empty()) return restart(launch_, sketch());
    note_start();
}

void Player::load_data(const std::string& file, const std::string& field,
                       const std::string& notice) {
    const auto edit = [this, file, field](Launch& launch) {
        add_input(launch, sketch(), file, field);
    };
    after_compiling("data for " + field, edit, [this, edit, notice] {
        Launch launch = launch_;
        edit(launch);
        restart_undoably(std::move(launch));
        // A shader has no picture before its first frame.
        if (!playing && has_shader_clock(sketch())) step_once();
        if (!notice.empty()) context_.notify(notice);
    });
}

}  // namespace runnel::viewer
