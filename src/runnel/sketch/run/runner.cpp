#include "runnel/sketch/run/runner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/codegen/field_slots.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/passes/compile_errors.hpp"
#include "runnel/sketch/plan/members.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"
#include "runnel/sketch/plan/packing.hpp"
#include "runnel/sketch/plan/splitting.hpp"
#include "runnel/sketch/run/data_files.hpp"
#include "runnel/sketch/run/member_inputs.hpp"
#include "runnel/sketch/state/live_rows.hpp"

namespace runnel {
namespace {

/// The words of a record of device errors that come before the table of numbers, unless debugging.
constexpr int64_t plain_record_words = 12;

/// Adds the first member's settings, which stand for all wherever one is enough.
void set_first_member(const Sketch& sketch, RunOptions& options, const Variation& variation) {
    for (const auto& [name, text] : by_component(sketch, member_settings(options.sweep, 0))) {
        if (variation.params.contains(name) && !options.params.emplace(name, text).second)
            throw_input_error("'{}' is both set and swept", name);
    }
}

bool scatters_doubles(const Sketch& sketch) {
    bool scatters = false;
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        const auto* code = pass.as<CodePassSpec>();
        if (code == nullptr) return;
        for (const std::string& name : code->scatters)
            scatters |= real_dtype(require_named(sketch.fields, name, "field").type.dtype) ==
                        DType::float64;
    });
    return scatters;
}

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
    options.params = by_component(sketch, std::move(options.params));
    load_data_files(sketch, options, nullptr, nullptr);
    options.inputs.insert(sketch.inputs.begin(), sketch.inputs.end());
    const Variation variation = variation_of(sketch, options.sweep);
    set_first_member(sketch, options, variation);
    take_member_inputs(sketch, variation, options.inputs);
    const Start start =
        fit_inputs(sketch, options.params, std::move(options.inputs), options.device_inputs);
    PlanInputs inputs{sketch,          device,         resolve_params(sketch, start.chosen),
                      options.backend, options.tuning, options.debug != nullptr};
    inputs.variation = variation;
    check_params(sketch, inputs.params);
    inputs.packed = packs_fields(inputs);
    if (!options.shares.empty()) {
        const SplitSurvey survey = survey_split(inputs);
        inputs.split = {0, options.shares, survey.grids, survey.sources};
        inputs.split.draws = std::exchange(inputs.packed, false);
        inputs.split.particle_sets = survey.particle_sets;
        inputs.split.storage_blocks = device.limits.storage_blocks;
    }
    require_room(inputs);
    check_ensemble(inputs);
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
            DeviceErrors{device.engine().context()}} {
    if (splits_runs(options.ranks.get())) state.ranks = options.ranks.get();
    // What was tuned is for the whole grid on one device.
    options.recalls_tuning &= state.ranks == nullptr;
    const std::shared_ptr<const Checkpoint> resumed = std::exchange(options.resume, {});
    options.params = by_component(sketch, std::move(options.params));
    if (resumed) take_settings(*resumed);
    std::ranges::move(
        load_data_files(sketch, options, resumed.get(), old != nullptr ? &old->state : nullptr),
        std::back_inserter(input_notes));
    options.inputs.insert(sketch.inputs.begin(), sketch.inputs.end());
    state.sweep = options.sweep;
    variation = variation_of(sketch, options.sweep);
    set_first_member(sketch, options, variation);
    if (variation.is_ensemble || state.ranks != nullptr) {
        for (const auto& [name, array] : std::exchange(options.device_inputs, {}))
            options.inputs.insert_or_assign(name, as_input(sketch, name, download(device, array)));
    }
    if (options.members) {
        const IndexRange kept = is_stand_in() ? IndexRange{0, 1} : *options.members;
        keep_input_members(sketch, options.inputs, kept, variation.members);
        state.first_member = kept.first;
        variation.members = kept.count;
    }
    auto member_inputs = take_member_inputs(sketch, variation, options.inputs);
    Start start =
        fit_inputs(sketch, std::exchange(options.params, {}), std::exchange(options.inputs, {}),
                   std::exchange(options.device_inputs, {}));
    chosen = start.chosen;
    for (const auto& [name, text] : by_component(sketch, member_settings(options.sweep, 0)))
        chosen.erase(name);
    std::ranges::move(start.notes, std::back_inserter(input_notes));
    labels = std::move(start.labels);
    has_16_bit_picture = start.has_16_bit_picture || (old != nullptr && old->has_16_bit_picture);
    if (options.recalls_tuning && !variation.is_ensemble)
        tuned =
            recall_variant(tuning_file(device, options.backend, sketch, resolve(chosen)), sketch);
    state.members = resolve_members(chosen);
    state.start_timelines();
    state.active_members = {{0, variation.members}};
    create_numbers();
    if (state.ranks != nullptr) {
        split = agree_on_split(*state.ranks, device, plan_inputs(),
                               old != nullptr ? old->split.shares : options.shares);
    }
    packed = !split.is_active() && packs_fields(plan_inputs());
    create_fields(std::move(start), std::move(member_inputs));
    if (resumed) take_fields(*resumed);
    const bool continues = old != nullptr && continue_fields(*old);
    start_populations(state);

    try {
        compiled = std::make_unique<CompiledSketch>(state, plan_inputs());
    } catch (const ShaderError& error) {
        throw_all_compile_errors(state, plan_inputs(), error);
    }
    // Compiling found the params that are used as floats, which each member's must suit.
    if (variation.is_ensemble) resolve_members(chosen);
    // Measured fields are worked out afresh at each look, also for a metric that [[init]] reads.
    for (const std::string& name : fields_written_by(sketch.measure)) {
        state.field(name).frozen = false;
    }
    if (!is_stand_in()) compiled->init.value().run_once();
    if (!options.keeps_init) compiled->init.reset();
    state.check_errors();
    for (Field& field : state.fields) field.frozen = false;
    if (!options.keeps_init) state.pool->drop_unused();
    state.seams.clear();
    if (continues) {
        state.step = old->state.step;
        for (size_t index = 0; index < state.members.size() && old->sketch.time; ++index)
            state.members[index].timeline = old->state.members.at(index).timeline;
    }
    if (resumed) take_time(*resumed);
    state.publish_members();
    require_float_metrics(state.step == 0 && !continues);
    if (continues) return;
    if (const auto problem = unmet_requirement()) throw InputError(*problem);
}

std::optional<std::string> SketchRun::Runner::unmet_requirement() {
    if (is_stand_in()) return std::nullopt;
    for (const Requirement& requirement : sketch.requirements) {
        if (!requirement.names_metrics) continue;
        for (int64_t member = 0; member < variation.members; ++member) {
            const auto problem = problem_with(requirement, sketch, [&](const std::string& name) {
                return state.value_of(name, member);
            });
            if (problem) return *problem + state.for_member(member);
        }
    }
    return std::nullopt;
}

void SketchRun::Runner::require_float_metrics(bool at_start) {
    if (is_stand_in()) return;
    for (const auto& [name, use] : state.float_metrics) {
        if (!at_start && !fields_behind(sketch, *find_named(sketch.metrics, name)).empty())
            continue;
        for (const double value : state.metric(name)) {
            if (std::isfinite(value)) require_float(name, value, use);
        }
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
    inputs.variation = variation;
    inputs.split = split;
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
    for (const auto& [name, text] : by_component(sketch, member_settings(options.sweep, 0))) {
        if (variation.params.contains(name))
            values.emplace(name, parse_setting(sketch, name, text));
    }
    values = resolve_params(sketch, values);
    for (const auto& [name, use] : state.float_params) require_float(name, values.at(name), use);
    check_params(sketch, values);
    return values;
}

std::vector<RunMember> SketchRun::Runner::resolve_members(const ParamValues& settings) const {
    return resolve_members(settings, {state.first_member, variation.members}, state.members);
}

std::vector<RunMember> SketchRun::Runner::resolve_members(const ParamValues& settings,
                                                          IndexRange range,
                                                          std::vector<RunMember> members) const {
    members.resize(range.count, {.seed = options.seed});
    for (int64_t index = 0; index < range.count; ++index) {
        ParamValues own = settings;
        for (const auto& [name, text] :
             by_component(sketch, member_settings(options.sweep, range.first + index))) {
            if (!variation.params.contains(name)) {
                members[index].seed = parse_seed(text);
            } else if (!own.emplace(name, parse_setting(sketch, name, text)).second) {
                throw_input_error("'{}' is swept, so it cannot be set", name);
            }
        }
        try {
            members[index].params = resolve(own);
        } catch (const InputError& error) {
            if (!variation.is_ensemble) throw;
            throw_input_error("{}: {}", describe_member(options.sweep, range.first + index),
                              error.what());
        }
    }
    return members;
}

RunOptions SketchRun::Runner::options_with(const ParamValues& settings) const {
    RunOptions result = options;
    for (const auto& [name, value] : settings) {
        result.params[name] = format_option(*find_named(sketch.params, name), value);
    }
    return result;
}

void SketchRun::Runner::create_numbers() {
    Engine& engine = state.device.engine();
    const int64_t first_word = options.debug ? debug_record_words() : plain_record_words;
    const int64_t words =
        state.numbers.emplace(sketch, variation, first_word, state.errors).end_word() +
        (scatters_doubles(sketch) ? parking_words : 0);
    if (4 * words > engine.window_bytes())
        throw_input_error("{} members are too many for this device; split the sweep",
                          variation.members);
    state.errors = DeviceErrors{engine.context(), words};
    state.metric = [this](const std::string& name) -> const std::vector<double>& {
        return compiled->metrics.metric(name);
    };
    state.measure = [this](const std::string& name) { compiled->metrics.measure(name); };
    state.publish_members();
}

void SketchRun::Runner::create_fields(Start start, std::map<std::string, HostArray> member_inputs) {
    state.device.engine().pool().release();
    bytes_in_use = state.device.memory_in_use();
    const PlanInputs inputs = plan_inputs();
    require_room(inputs);
    check_ensemble(inputs);
    for (const FieldSpec& spec : sketch.fields) {
        const FieldLayout layout = inputs.field(spec.name);
        Field& field = state.fields.emplace_back(
            state.device, spec, layout.stacked_grid(), layout.packed,
            FieldStorage{layout.half, layout.slack_rows, state.pool, layout.partition});
        if (const auto pattern = start.patterns.find(spec.name); pattern != start.patterns.end()) {
            start.values.emplace(spec.name, centered(pattern->second, layout.grid.shape()));
        }
        if (auto input = start.values.extract(spec.name)) {
            if (auto all = member_inputs.extract(spec.name))
                input.mapped() = std::move(all.mapped());
            field.upload_own_rows(
                for_all_members(padded_to_capacity(state, spec.name, std::move(input.mapped())),
                                state.shape_of(field)));
            field.given = field.frozen = true;
        }
        if (const auto input = start.unread.extract(spec.name)) {
            read_own_rows(field, input.mapped(), state.ranks);
            field.given = field.frozen = true;
        }
        if (const auto input = start.device_values.extract(spec.name)) {
            field.copy_from(padded_to_capacity(state, spec.name, input.mapped()));
            field.given = field.frozen = true;
        }
    }
    for (const NameSet& names : split.particle_sets) {
        std::vector<Field*> fields;
        for (const std::string& name : names) fields.push_back(&state.field(name));
        state.particle_sets.emplace_back(state.device, *state.ranks, std::move(fields));
    }
}

bool SketchRun::Runner::continue_fields(const Runner& old) {
    const NameSet stepped = fields_written_by(sketch.step);
    bool continues = stepped.empty();
    for (const Field& from : old.state.fields) {
        if (find_named(sketch.fields, from.name()) == nullptr) continue;
        Field& field = state.field(from.name());
        if (field.given || field.spec().is_scratch || field.type().glsl != from.type().glsl ||
            field.whole_grid() != from.whole_grid()) {
            continue;
        }
        if (field.partition().is_split() == from.partition().is_split() &&
            old.state.is_at_home(from)) {
            field.continue_from(from);
        } else {
            field.upload_own_rows(old.state.gather(from));
            field.given = from.given;
        }
        if (old.labels.contains(field.name())) labels[field.name()] = old.labels.at(field.name());
        field.frozen = true;
        continues |= stepped.contains(field.name());
    }
    return continues;
}

}  // namespace runnel
