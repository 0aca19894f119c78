#include "runnel/sketch/run/runner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"
#include "runnel/sketch/run/packing.hpp"
#include "runnel/sketch/state/cell_list.hpp"

namespace runnel {
namespace {

void check_edges(const FieldSpec& field, const ParamValues& params) {
    for (const auto& sides : field.edges) {
        for (const Edge& edge : sides) {
            const double value = evaluate(edge.value, params);
            try {
                if (field.type.dtype == DType::float32) require_float(field.name, value, "");
                convert(HostArray({}, std::vector{value}), field.type.dtype);
            } catch (const InputError&) {
                throw_input_error(field.origin, "the {} field '{}' cannot have the boundary {}",
                                  field.type.glsl, field.name, value);
            }
        }
    }
}

}  // namespace

SketchRun::Runner::Runner(Device& device, Sketch loaded, RunOptions given, const Runner* old)
    : sketch(std::move(loaded)),
      options(std::move(given)),
      state{device,
            sketch,
            options.backend,
            false,
            options.seed,
            options.tuning,
            {},
            options.debug,
            DeviceErrors{device.engine().context(), options.debug ? debug_record_words() : 0}} {
    const std::shared_ptr<const Checkpoint> resumed = std::exchange(options.resume, {});
    if (resumed) take_settings(*resumed);
    options.inputs.insert(sketch.inputs.begin(), sketch.inputs.end());
    Start start =
        fit_inputs(sketch, std::exchange(options.params, {}), std::exchange(options.inputs, {}));
    chosen = start.chosen;
    std::ranges::move(start.notes, std::back_inserter(input_notes));
    labels = std::move(start.labels);
    has_16_bit_picture = start.has_16_bit_picture || (old != nullptr && old->has_16_bit_picture);
    if (options.recalls_tuning) recall_tuning();
    state.params = resolve(chosen);
    state.packed = packs_fields(state);
    create_fields(std::move(start));
    if (resumed) take_fields(*resumed);
    const bool continues = old != nullptr && continue_fields(*old);

    Schedule init(state, sketch.init, Phase::init);
    programs = std::make_unique<CompiledSketch>(state);
    // Measured fields are worked out afresh at each look, also for a metric that [[init]] reads.
    for (const std::string& name : fields_written_by(sketch.measure)) {
        state.field(name).frozen = false;
    }
    init.run_once();
    state.check_errors();
    for (Field& field : state.fields) {
        field.frozen = false;
        field.drop_spares();
    }
    if (continues) state.step = old->state.step;
    if (resumed) state.step = resumed->step;
    ++state.version;
    require_float_metrics(state.step == 0 && !continues);
    if (continues) return;
    if (const auto problem = unmet_requirement()) throw InputError(*problem);
}

std::optional<std::string> SketchRun::Runner::unmet_requirement() {
    for (const Requirement& requirement : sketch.requirements) {
        if (!requirement.names_metrics) continue;
        auto problem = problem_with(requirement, sketch, [&](const std::string& name) {
            return state.params.contains(name) ? state.params.at(name) : state.metric(name);
        });
        if (problem) return problem;
    }
    return std::nullopt;
}

void SketchRun::Runner::require_float_metrics(bool at_start) {
    for (const auto& [name, use] : state.float_metrics) {
        if (!at_start && !fields_behind(sketch, *find_named(sketch.metrics, name)).empty())
            continue;
        const double value = state.metric(name);
        if (std::isfinite(value)) require_float(name, value, use);
    }
}

SaveOptions SketchRun::Runner::save_options(const std::string& field) {
    return {.params = params_for_files(sketch, state.params),
            .labels = labels[field],
            .atom_property = atom_property_of(state.field(field).spec()),
            .prefers_16_bits = has_16_bit_picture};
}

void SketchRun::Runner::recall_tuning() {
    tuned =
        recall_variant(tuning_file(state.device, state.backend, sketch, resolve(chosen)), sketch);
    if (tuned) turn_knobs(state.tuning, tuned->kernels);
}

ParamValues SketchRun::Runner::resolve(const ParamValues& settings) const {
    ParamValues values = settings;
    for (const auto& [name, text] : tuned.value_or(Variant{}).params) {
        values.emplace(name, parse_setting(sketch, name, text));
    }
    values = resolve_params(sketch, values);
    for (const auto& [name, use] : state.float_params) require_float(name, values.at(name), use);
    for (const FieldSpec& field : sketch.fields) check_edges(field, values);
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        if (pass.as<NeighborsPassSpec>() != nullptr) Bins::check(sketch, pass, values);
    });
    return values;
}

RunOptions SketchRun::Runner::options_with(const ParamValues& settings) const {
    RunOptions result = options;
    for (const auto& [name, value] : settings) {
        result.params[name] = format_option(*find_named(sketch.params, name), value);
    }
    return result;
}

void SketchRun::Runner::create_fields(Start start) {
    state.metric = [this](const std::string& name) { return programs->metrics.metric(name); };
    state.device.engine().pool().release();
    require_room(state.device, sketch, state.params, state.packed);
    for (const FieldSpec& spec : sketch.fields) {
        Field& field = state.fields.emplace_back(state.device, spec, grid_of(spec, state.params),
                                                 state.packed);
        if (const auto pattern = start.patterns.find(spec.name); pattern != start.patterns.end()) {
            start.values.emplace(spec.name, centered(pattern->second, field.grid().shape()));
        }
        if (const auto input = start.values.extract(spec.name)) {
            field.upload(input.mapped());
            field.given = field.frozen = true;
        }
    }
}

bool SketchRun::Runner::continue_fields(const Runner& old) {
    const NameSet stepped = fields_written_by(sketch.step);
    bool continues = stepped.empty();
    for (const Field& from : old.state.fields) {
        if (find_named(sketch.fields, from.name()) == nullptr) continue;
        Field& field = state.field(from.name());
        if (field.given || field.type().glsl != from.type().glsl || field.grid() != from.grid()) {
            continue;
        }
        field.continue_from(from);
        if (old.labels.contains(field.name())) labels[field.name()] = old.labels.at(field.name());
        field.frozen = true;
        continues |= stepped.contains(field.name());
    }
    return continues;
}

}  // namespace runnel
