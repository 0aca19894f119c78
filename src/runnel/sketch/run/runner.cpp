#include "runnel/sketch/run/runner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"
#include "runnel/sketch/plan/packing.hpp"

namespace runnel {
namespace {

/// Asks the driver with a tiny kernel, whose group size gives the answer.
bool driver_defines(Engine& engine, const std::string& macro) {
    const auto probe = [&] {
        return Shader(Stage::compute)
            .add_line("#ifdef " + macro)
            .add_line("layout(local_size_x = 2) in;")
            .add_line("#else")
            .add_line("layout(local_size_x = 1) in;")
            .add_line("#endif")
            .add_line("void main() {}");
    };
    return engine.cached_kernel("defines " + macro, probe).group_size()[0] == 2;
}

}  // namespace

PlanInputs plan_inputs_for(const gl::Capabilities& device, const Sketch& sketch,
                           RunOptions options) {
    options.inputs.insert(sketch.inputs.begin(), sketch.inputs.end());
    const Start start =
        fit_inputs(sketch, options.params, std::move(options.inputs), options.device_inputs);
    PlanInputs inputs{sketch,          device,         resolve_params(sketch, start.chosen),
                      options.backend, options.tuning, options.debug != nullptr};
    check_params(sketch, inputs.params);
    inputs.packed = packs_fields(inputs);
    require_room(inputs);
    for (const auto* arrays : {&start.values, &start.patterns}) {
        for (const auto& [name, array] : *arrays) inputs.given.insert(name);
    }
    for (const auto& [name, array] : start.device_values) inputs.given.insert(name);
    inputs.frozen = inputs.given;
    return inputs;
}

SketchRun::Runner::Runner(Device& device, Sketch loaded, RunOptions given, const Runner* old)
    : sketch(std::move(loaded)),
      options(std::move(given)),
      state{device,
            sketch,
            options.backend,
            options.seed,
            {},
            options.debug,
            DeviceErrors{device.engine().context(), options.debug ? debug_record_words() : 0}} {
    const std::shared_ptr<const Checkpoint> resumed = std::exchange(options.resume, {});
    if (resumed) take_settings(*resumed);
    options.inputs.insert(sketch.inputs.begin(), sketch.inputs.end());
    Start start =
        fit_inputs(sketch, std::exchange(options.params, {}), std::exchange(options.inputs, {}),
                   std::exchange(options.device_inputs, {}));
    chosen = start.chosen;
    std::ranges::move(start.notes, std::back_inserter(input_notes));
    labels = std::move(start.labels);
    has_16_bit_picture = start.has_16_bit_picture || (old != nullptr && old->has_16_bit_picture);
    if (options.recalls_tuning)
        tuned =
            recall_variant(tuning_file(device, options.backend, sketch, resolve(chosen)), sketch);
    state.params = resolve(chosen);
    packed = packs_fields(plan_inputs());
    create_fields(std::move(start));
    if (resumed) take_fields(*resumed);
    const bool continues = old != nullptr && continue_fields(*old);

    compiled = std::make_unique<CompiledSketch>(state, plan_inputs());
    // Measured fields are worked out afresh at each look, also for a metric that [[init]] reads.
    for (const std::string& name : fields_written_by(sketch.measure)) {
        state.field(name).frozen = false;
    }
    std::exchange(compiled->init, std::nullopt).value().run_once();
    state.check_errors();
    for (Field& field : state.fields) field.frozen = false;
    state.pool->drop_unused();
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

PlanInputs SketchRun::Runner::plan_inputs() const {
    Engine& engine = state.device.engine();
    PlanInputs inputs{sketch,         engine.capabilities(),  state.params, options.backend,
                      options.tuning, state.debug != nullptr, packed};
    if (tuned) turn_knobs(inputs.tuning, tuned->kernels);
    for (const Field& field : state.fields) {
        if (field.given) inputs.given.insert(field.name());
        if (field.frozen) inputs.frozen.insert(field.name());
    }
    inputs.bytes_in_use = bytes_in_use;
    inputs.has_started = compiled != nullptr;
    inputs.driver_defines = std::bind_front(driver_defines, std::ref(engine));
    return inputs;
}

ParamValues SketchRun::Runner::resolve(const ParamValues& settings) const {
    ParamValues values = settings;
    for (const auto& [name, text] : tuned.value_or(Variant{}).params) {
        values.emplace(name, parse_setting(sketch, name, text));
    }
    values = resolve_params(sketch, values);
    for (const auto& [name, use] : state.float_params) require_float(name, values.at(name), use);
    check_params(sketch, values);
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
    state.metric = [this](const std::string& name) { return compiled->metrics.metric(name); };
    state.device.engine().pool().release();
    bytes_in_use = state.device.memory_in_use();
    const PlanInputs inputs = plan_inputs();
    require_room(inputs);
    for (const FieldSpec& spec : sketch.fields) {
        const FieldLayout layout = inputs.field(spec.name);
        Field& field =
            state.fields.emplace_back(state.device, spec, layout.grid, layout.packed,
                                      FieldStorage{layout.half, layout.slack_rows, state.pool});
        if (const auto pattern = start.patterns.find(spec.name); pattern != start.patterns.end()) {
            start.values.emplace(spec.name, centered(pattern->second, field.grid().shape()));
        }
        if (const auto input = start.values.extract(spec.name)) {
            field.upload(input.mapped());
            field.given = field.frozen = true;
        }
        if (const auto input = start.device_values.extract(spec.name)) {
            field.copy_from(input.mapped());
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
