// A simulation's way into and out of a Checkpoint.
#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/analysis/start_params.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/run/member_inputs.hpp"
#include "runnel/sketch/run/runner.hpp"
#include "runnel/sketch/state/live_rows.hpp"

namespace runnel {

Checkpoint SketchRun::checkpoint_without_fields() const {
    Checkpoint saved{sketch().source, sketch().title, sketch().digest, step_index(),
                     runner_->options.seed};
    saved.sweep = runner_->options.sweep;
    saved.has_16_bit_picture = runner_->has_16_bit_picture;
    saved.carried_files = sketch().carried_files;
    // Defaults are saved too, in case the sketch's change. Those that follow others go on doing so.
    for (const ParamSpec& param : sketch().params) {
        const bool follows_others =
            param.default_formula || runner_->variation.params.contains(param.name);
        if (param.derived || (follows_others && !runner_->chosen.contains(param.name))) continue;
        saved.params[param.name] = format_option(param, params().at(param.name));
    }
    return saved;
}

Checkpoint SketchRun::checkpoint() {
    Checkpoint saved = checkpoint_in_parts();
    for (SavedField& field : saved.fields) {
        field.values = read(field.name);
        field.parts.reset();
    }
    return saved;
}

Checkpoint SketchRun::checkpoint_in_parts() {
    require_stable();
    Checkpoint saved = checkpoint_without_fields();
    saved.timelines = timelines();
    const NameSet measured = fields_written_by(sketch().measure);
    for (const Field& field : runner_->state.fields) {
        if (measured.contains(field.name()) || field.spec().is_scratch) continue;
        saved.fields.push_back({field.name(), field.type().glsl, HostArray(field.type().dtype, {0}),
                                field.given, runner_->labels[field.name()],
                                parts_of(field.name())});
    }
    return saved;
}

void SketchRun::Runner::take_settings(const Checkpoint& saved) {
    const std::string name = short_name_of(saved.source);
    const bool is_edited = saved.digest != sketch.digest;
    if (is_edited && name != short_name_of(sketch.source)) {
        throw_input_error("the checkpoint is of the sketch '{}', not of '{}'", name,
                          short_name_of(sketch.source));
    }
    if (is_edited && saved.title != sketch.title) {
        throw_input_error(
            "the checkpoint is of another sketch named '{}': its title is '{}', not '{}'", name,
            saved.title, sketch.title);
    }
    if (is_edited) input_notes.emplace_back("the sketch's files have changed since the checkpoint");
    options.seed = saved.seed;
    if (options.sweep.empty()) options.sweep = saved.sweep;
    const auto swept = by_component(sketch, member_settings(options.sweep, 0));
    for (const auto& [param, text] : by_component(sketch, member_settings(saved.sweep, 0))) {
        if (swept.contains(param) || options.params.contains(param) || param == "seed") continue;
        throw_input_error(
            "the checkpoint's members differ in '{}', so a new sweep must sweep it too, or else "
            "set it",
            param);
    }

    for (const std::string& param : start_only_params(sketch)) {
        if (!options.params.contains(param) || !saved.params.contains(param)) continue;
        const double value = parse_setting(sketch, param, options.params.at(param));
        if (format_option(*find_named(sketch.params, param), value) == saved.params.at(param))
            continue;
        input_notes.push_back(format_text(
            "only the sketch's start reads '{}', so it does not change the checkpoint's fields",
            param));
    }
    for (const auto& [param, text] : saved.params) {
        if (swept.contains(param)) continue;
        const ParamSpec* spec = find_named(sketch.params, param);
        if (spec != nullptr && !spec->derived) {
            options.params.emplace(param, text);
        } else {
            input_notes.push_back(
                format_text("the checkpoint's param '{}' no longer applies", param));
        }
    }
}

void SketchRun::Runner::take_fields(const Checkpoint& saved) {
    has_16_bit_picture |= saved.has_16_bit_picture;
    for (const SavedField& from : saved.fields) {
        if (find_named(sketch.fields, from.name) == nullptr) {
            throw_input_error("the checkpoint has a field '{}', and the sketch has none",
                              from.name);
        }
        Field& field = state.field(from.name);
        // Each member of a new ensemble starts from a plain run's checkpoint.
        Shape shape = state.shape_of(field);
        if (variation.is_ensemble && saved.sweep.empty()) shape.erase(shape.begin());
        // Only the live particles are saved, so the capacity may have changed.
        const bool is_population = population_of(sketch, from.name) != nullptr;
        const bool reads_own_rows = from.unread && !is_population && !variation.is_ensemble;
        std::optional<HostArray> whole;
        if (from.unread && !reads_own_rows)
            whole = from.unread->read(all_rows_of(from.unread->shape));
        const Shape saved_shape = from.unread ? from.unread->shape : from.values.shape();
        if (is_population)
            whole = padded_to_capacity(state, from.name, whole ? *whole : from.values);
        const HostArray& values = whole ? *whole : from.values;
        if (from.type != field.type().glsl || from.values.dtype() != field.type().dtype ||
            (reads_own_rows ? saved_shape : values.shape()) != shape) {
            throw_input_error("'{}' is {} of {} in the checkpoint, and would now be {} of {}",
                              from.name, describe(saved_shape), from.type, describe(shape),
                              field.type().glsl);
        }
        if (field.given) continue;
        if (reads_own_rows) {
            read_own_rows(field, *from.unread, state.ranks);
        } else if (shape == state.shape_of(field)) {
            field.upload_own_rows(values);
        } else {
            field.upload(for_all_members(values, state.shape_of(field)));
        }
        field.given = from.given;
        field.frozen = true;
        labels[from.name] = from.labels;
    }
    if (saved.check_sum) saved.check_sum();
    const NameSet measured = fields_written_by(sketch.measure);
    for (const Field& field : state.fields) {
        if (field.frozen || measured.contains(field.name()) || field.spec().is_scratch) continue;
        input_notes.push_back(
            format_text("the checkpoint has no field '{}', which starts afresh", field.name()));
    }
}

void SketchRun::Runner::take_time(const Checkpoint& saved) {
    state.step = saved.step;
    if (saved.timelines.size() > 1 && saved.timelines.size() != state.members.size())
        throw_input_error("the checkpoint has {} members, and the run {}", saved.timelines.size(),
                          state.members.size());
    for (size_t index = 0; index < state.members.size() && !saved.timelines.empty(); ++index) {
        const auto& [origin, origin_step, dt] = saved.timelines[index % saved.timelines.size()];
        if (origin_step < 0 || origin_step > saved.step)
            throw_input_error("the checkpoint is damaged: its time is past its step");
        state.members[index].timeline = {origin, origin_step, dt};
    }
}

}  // namespace runnel
