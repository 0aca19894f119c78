// A simulation's way into and out of a Checkpoint.
#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/analysis/start_params.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/run/runner.hpp"

namespace runnel {

Checkpoint SketchRun::checkpoint_without_fields() const {
    Checkpoint saved{sketch().source, sketch().title, sketch().digest, step_index(),
                     runner_->state.seed};
    saved.has_16_bit_picture = runner_->has_16_bit_picture;
    // Defaults are saved too, in case the sketch's change. Those that follow others go on doing so.
    for (const ParamSpec& param : sketch().params) {
        if (param.derived || (param.default_formula && !runner_->chosen.contains(param.name)))
            continue;
        saved.params[param.name] = format_option(param, params().at(param.name));
    }
    return saved;
}

Checkpoint SketchRun::checkpoint() {
    require_stable();
    Checkpoint saved = checkpoint_without_fields();
    const NameSet measured = fields_written_by(sketch().measure);
    for (const Field& field : runner_->state.fields) {
        if (measured.contains(field.name())) continue;
        saved.fields.push_back({field.name(), field.type().glsl, read(field.name()), field.given,
                                runner_->labels[field.name()]});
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
    options.seed = state.seed = saved.seed;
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
        const Shape shape = field.grid().shape(field.type().components);
        if (from.type != field.type().glsl || from.values.dtype() != field.type().dtype ||
            from.values.shape() != shape) {
            throw_input_error("'{}' is {} of {} in the checkpoint, and would now be {} of {}",
                              from.name, describe(from.values.shape()), from.type, describe(shape),
                              field.type().glsl);
        }
        if (field.given) continue;
        field.upload(from.values);
        field.given = from.given;
        field.frozen = true;
        labels[from.name] = from.labels;
    }
    const NameSet measured = fields_written_by(sketch.measure);
    for (const Field& field : state.fields) {
        if (field.frozen || measured.contains(field.name())) continue;
        input_notes.push_back(
            format_text("the checkpoint has no field '{}', which starts afresh", field.name()));
    }
}

}  // namespace runnel
