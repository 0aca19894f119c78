#include "runnel/sketch/run/sketch_run.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/sketch/analysis/start_params.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/plan/packing.hpp"
#include "runnel/sketch/plan/splitting.hpp"
#include "runnel/sketch/run/data_files.hpp"
#include "runnel/sketch/run/member_deal.hpp"
#include "runnel/sketch/run/member_inputs.hpp"
#include "runnel/sketch/run/runner.hpp"
#include "runnel/sketch/state/live_rows.hpp"

namespace runnel {
namespace {

/// `step_index` is a GLSL int.
constexpr int64_t max_steps = std::numeric_limits<int32_t>::max();

}  // namespace

LoadedArray as_input(const Sketch& sketch, const std::string& field, HostArray values) {
    return {in_field_type(require_settable_field(sketch, field), std::move(values))};
}

SketchRun::SketchRun(Device& device, Sketch sketch, RunOptions options) {
    if (deals_members(options)) {
        start_dealt(device, sketch, std::move(options));
    } else {
        runner_ = std::make_unique<Runner>(device, std::move(sketch), std::move(options));
    }
}

SketchRun::SketchRun(SketchRun&&) noexcept = default;
SketchRun& SketchRun::operator=(SketchRun&&) noexcept = default;
SketchRun::~SketchRun() = default;

const Sketch& SketchRun::sketch() const {
    return runner_->sketch;
}

const ParamValues& SketchRun::params() const {
    return deal_ ? member_params(0) : runner_->state.params;
}

const Sweep& SketchRun::sweep() const {
    return runner_->state.sweep;
}

int64_t SketchRun::members() const {
    return deal_ ? deal_->count() : runner_->variation.members;
}

const ParamValues& SketchRun::member_params(int64_t member) const {
    return (deal_ ? deal_->members : runner_->state.members).at(member).params;
}

int64_t SketchRun::step_index() const {
    return runner_->state.step;
}

void SketchRun::prepare(int64_t steps) {
    if (deal_) return on_own_members([&] { prepare(steps); });
    runner_->compiled->steps.prepare(std::clamp<int64_t>(steps, 0, max_steps));
    finish();
}

void SketchRun::expect(int64_t steps) {
    runner_->compiled->steps.expect(std::clamp<int64_t>(steps, 0, max_steps));
}

void SketchRun::step(int64_t steps) {
    if (steps < 0 || steps > max_steps - step_index()) {
        throw_input_error("cannot take {} steps: a run has from 0 to {} in all", steps, max_steps);
    }
    if (deal_) return step_dealt(steps);
    runner_->compiled->steps.advance(steps);
    runner_->state.device.engine().flush();
}

void SketchRun::finish() {
    if (deal_) return on_own_members([&] { finish(); });
    runner_->state.check_errors();
}

ParamValues SketchRun::chosen_with(const std::map<std::string, std::string>& texts) const {
    return parse_settings(sketch(), by_component(sketch(), texts), runner_->chosen);
}

const FieldSpec* SketchRun::reshaped_by(const ParamValues& chosen) const {
    const ParamValues params = runner_->resolve(chosen);
    for (const Field& field : runner_->state.fields) {
        if (grid_of(field.spec(), params) != grid_of(field.spec(), this->params()))
            return &field.spec();
    }
    return nullptr;
}

void SketchRun::set_param(const std::string& name, std::string_view text) {
    change_params({{name, std::string(text)}});
}

void SketchRun::change_params(const std::map<std::string, std::string>& texts) {
    ParamValues chosen = chosen_with(texts);
    if (reshaped_by(chosen) != nullptr) return restart(texts);
    go_on_with(std::move(chosen));
}

void SketchRun::set_params(const std::map<std::string, std::string>& texts,
                           std::string_view way_out) {
    ParamValues chosen = chosen_with(texts);
    if (const FieldSpec* field = reshaped_by(chosen)) {
        throw_input_error(
            "that changes the shape of '{}', so the run would start again and lose its state; {}",
            field->name, way_out);
    }
    if (!start_only_params_) start_only_params_ = start_only_params(sketch());
    for (const auto& [name, text] : by_component(sketch(), texts)) {
        if (!start_only_params_->contains(name) || chosen.at(name) == params().at(name)) continue;
        throw_input_error(
            "only the sketch's start reads '{}', so it takes effect only if the run starts again; "
            "{}",
            name, way_out);
    }
    go_on_with(std::move(chosen));
}

void SketchRun::restart(const std::map<std::string, std::string>& texts) {
    std::map<std::string, std::string> params = texts;
    std::optional<uint64_t> seed;
    if (texts.contains("seed") && find_named(sketch().params, "seed") == nullptr) {
        if (runner_->variation.varies_seed)
            throw_input_error("'seed' is swept, so it cannot be set");
        seed = parse_seed(params.extract("seed").mapped());
    }
    RunOptions options =
        runner_->options_with(without_sizes_from_files(sketch(), chosen_with(params)));
    options.params.merge(by_component(sketch(), params));
    options.seed = seed.value_or(options.seed);
    if (deal_) return restart_dealt(options);
    runner_ = std::make_unique<Runner>(runner_->state.device, sketch(), std::move(options));
}

void SketchRun::go_on_with(ParamValues chosen) {
    if (deal_) return go_on_dealt(chosen);
    Runner& runner = *runner_;
    State& state = runner.state;
    // A plain run's table has nothing that params change, so it need not wait for the device.
    if (runner.variation.is_ensemble) state.fetch_time();
    std::vector<RunMember> members = runner.resolve_members(chosen);
    const ParamValues params = members.front().params;
    const bool recompiles = std::ranges::any_of(structural_params(sketch()), [&](const auto& key) {
        return params.at(key) != state.params.at(key);
    });
    // A state that is past a limit already must still let the user move away from it.
    const bool was_sound = !runner.unmet_requirement();
    const auto require_sound = [was_sound](Runner& changed) {
        const auto problem = was_sound ? changed.unmet_requirement() : std::nullopt;
        if (problem) throw InputError(*problem);
    };
    const bool changes_storage = std::ranges::any_of(state.fields, [&](const Field& field) {
        return field.is_half() != has_half_storage(field.spec(), params);
    });
    // What was tuned holds only for the old values.
    if (changes_storage || (recompiles && runner.options.recalls_tuning)) {
        finish();
        state.fetch_time();
        auto next =
            std::make_unique<Runner>(state.device, sketch(), runner.options_with(chosen), &runner);
        require_sound(*next);
        runner_ = std::move(next);
        return;
    }
    std::swap(state.members, members);
    state.follow_params();
    std::unique_ptr<CompiledSketch> old_compiled;
    try {
        if (recompiles)
            old_compiled = std::exchange(
                runner.compiled, std::make_unique<CompiledSketch>(state, runner.plan_inputs()));
        runner.require_float_metrics(false);
        require_sound(runner);
    } catch (...) {
        if (old_compiled) runner.compiled = std::move(old_compiled);
        state.members = std::move(members);
        state.follow_params();
        throw;
    }
    runner.chosen = std::move(chosen);
}

SketchRun::SketchRun(std::unique_ptr<Runner> runner) : runner_(std::move(runner)) {}

SketchRun SketchRun::continued(Sketch next, const std::function<void(RunOptions&)>& change) {
    if (deal_) throw_input_error("an ensemble on several ranks cannot be changed in this way");
    finish();
    runner_->state.fetch_time();
    RunOptions options = runner_->options_with(runner_->chosen);
    change(options);
    return SketchRun(std::make_unique<Runner>(runner_->state.device, std::move(next),
                                              std::move(options), runner_.get()));
}

void SketchRun::set_backend(Backend backend) {
    *this = continued(sketch(), [&](RunOptions& options) { options.backend = backend; });
}

void SketchRun::set_debug(const std::shared_ptr<DebugLog>& log) {
    *this = continued(sketch(), [&](RunOptions& options) { options.debug = log; });
}

SketchRun SketchRun::continued_with(const Sketch& edited) {
    SketchRun next = continued(edited, [&](RunOptions& options) {
        options.params = carry_settings(options.params, sketch(), edited);
    });
    State& state = next.runner_->state;
    CompiledSketch& compiled = *next.runner_->compiled;
    if (state.sketch.brush) compiled.brush.emplace(state, plan_brush(compiled.inputs));
    // When debugging, a step that fails is undone anyway, and the user wants to see it.
    if (state.debug) return next;
    if (next.is_stateless() && next.step_index() > 0) {
        // Drawing the last step again tries every pass, and is wanted anyway.
        next.redraw();
        next.finish();
        return next;
    }
    const auto try_a_step = [&] {
        compiled.steps.run_once();
        state.check_errors();
    };
    state.run_undoably(try_a_step, true);
    return next;
}

void SketchRun::paint(const Stroke& stroke) {
    if (!sketch().brush) throw_input_error("this sketch has no [brush]");
    std::optional<Brush>& brush = runner_->compiled->brush;
    if (!brush) brush.emplace(runner_->state, plan_brush(runner_->plan_inputs()));
    brush->paint(stroke);
}

Field& SketchRun::visible_field(const std::string& name) const {
    return runner_->state.field(require_visible_field(sketch(), name).name);
}

Shape SketchRun::shape_of(const std::string& field) const {
    const Shape shape = live_shape(runner_->state, visible_field(field).name());
    return deal_ ? with_rows(shape, members()) : shape;
}

Array SketchRun::field(const std::string& name) {
    if (deal_) return upload(runner_->state.device, read(name));
    runner_->compiled->metrics.refresh(name);
    const Array values = live_values(runner_->state, visible_field(name).name());
    return sweep().empty() ? values : values.reshaped(shape_of(name));
}

HostArray SketchRun::read(const std::string& field) {
    if (deal_) return gather_members(field);
    runner_->compiled->metrics.refresh(field);
    finish();
    HostArray values = download_live(runner_->state, visible_field(field).name());
    values.reshape(shape_of(field));
    return values;
}

Communicator* SketchRun::ranks() const {
    return deal_ ? deal_->ranks.get() : runner_->state.ranks;
}

std::vector<IndexRange> SketchRun::slabs_of(const std::string& field) const {
    const Partition& partition = visible_field(field).partition();
    if (deal_) return deal_->slabs;
    return partition.is_split() ? *partition.slabs : std::vector<IndexRange>{};
}

std::vector<IndexRange> SketchRun::main_slabs() const {
    const Partition partition = runner_->split.of(main_grid(sketch(), params()));
    if (deal_) return std::vector(deal_->slabs.size(), partition.own);
    return partition.is_split() ? *partition.slabs : std::vector{partition.own};
}

Array SketchRun::slab(const std::string& field) {
    if (deal_) return upload(runner_->state.device, read_slab(field));
    if (slabs_of(field).empty()) return this->field(field);
    runner_->compiled->metrics.refresh(field);
    const State& state = runner_->state;
    const Field& own = visible_field(field);
    return state.is_at_home(own) ? own.ordered() : upload(state.device, state.download_slab(own));
}

HostArray SketchRun::read_slab(const std::string& field) {
    if (deal_) return read_own_members(field);
    if (slabs_of(field).empty()) return read(field);
    runner_->compiled->metrics.refresh(field);
    finish();
    return runner_->state.download_slab(visible_field(field));
}

void SketchRun::write_slab(const std::string& field, HostArray values) {
    require_settable_field(sketch(), field);
    const Shape shape = with_rows(shape_of(field), slabs_of(field).at(ranks()->rank()).count);
    // No rank writes unless all can.
    on_every_rank(ranks(), [&] {
        if (values.shape() != shape) {
            throw_input_error("cannot store {} in this rank's slab of '{}', which is {}",
                              describe(values.shape()), field, describe(shape));
        }
        values = convert(std::move(values), visible_field(field).type().dtype);
    });
    if (deal_) return on_own_members([&] { write(field, std::move(values)); });
    runner_->state.send_home(visible_field(field));
    store_own_rows(visible_field(field), values, ranks());
    ++runner_->state.version;
}

void SketchRun::require_shape(const std::string& field, const Shape& shape) const {
    require_settable_field(sketch(), field);
    if (shape == shape_of(field)) return;
    throw_input_error("cannot store {} in '{}', which is {}", describe(shape), field,
                      describe(shape_of(field)));
}

void SketchRun::write(const std::string& field, HostArray values) {
    const Shape shape = shape_of(field);
    if (!sweep().empty() && values.shape() == Shape(shape.begin() + 1, shape.end()))
        values = for_all_members(std::move(values), shape);
    require_shape(field, values.shape());
    State& state = runner_->state;
    check_live_count(state, field, values);
    if (deal_) return write_slab(field, copy_of_members(values, deal_->own()));
    Field& destination = state.field(field);
    state.send_home(destination);
    destination.upload_own_rows(
        padded_to_capacity(state, field, convert(std::move(values), destination.type().dtype)));
    clear_rows_past_count(state, field);
    ++runner_->state.version;
}

void SketchRun::write(const std::string& field, const Array& values) {
    require_shape(field, values.shape());
    if (find_named(sketch().populations, field) != nullptr || !slabs_of(field).empty())
        return write(field, download(runner_->state.device, values));
    Field& destination = runner_->state.field(field);
    destination.copy_from(padded_to_capacity(runner_->state, field, values)
                              .reshaped(destination.grid().shape(destination.type().components)));
    ++runner_->state.version;
}

std::vector<double> SketchRun::member_metrics(const std::string& name) {
    if (deal_) {
        std::vector<double> own;
        on_own_members([&] { own = member_metrics(name); });
        return gather_lists<double>(*ranks(), own);
    }
    std::vector<double> values = runner_->compiled->metrics.metric(name);
    finish();
    return values;
}

double SketchRun::metric(const std::string& name) {
    if (!sweep().empty())
        throw_input_error("this run is an ensemble, so '{}' has a value for each member", name);
    return member_metrics(name).front();
}

double SketchRun::time_at(int64_t step, int64_t member) const {
    return (deal_ ? deal_->members : runner_->state.members).at(member).timeline.time_at(step);
}

int64_t SketchRun::count_non_finite() {
    if (deal_) {
        int64_t own = 0;
        on_own_members([&] { own = count_non_finite(); });
        const std::vector<int64_t> counts = gather_values(*ranks(), own);
        return std::reduce(counts.begin(), counts.end());
    }
    double count = 0;
    for (const Field& field : runner_->state.fields) {
        const std::vector<double> counts = runner_->compiled->metrics.count_non_finite(field);
        count = std::accumulate(counts.begin(), counts.end(), count);
    }
    return static_cast<int64_t>(count);
}

void SketchRun::require_finite() {
    if (deal_) return on_own_members([&] { require_finite(); });
    finish();
    for (const Field& field : runner_->state.fields) {
        const std::vector<double> counts = runner_->compiled->metrics.count_non_finite(field);
        const auto count = std::ranges::find_if(counts, [](double cells) { return cells > 0; });
        if (count == counts.end()) continue;
        const bool has_halves = std::ranges::any_of(runner_->state.fields, &Field::is_half);
        throw_run_error(
            "after {} steps, {} of the {} cells of '{}' are NaN or infinite{}{}{}{}", step_index(),
            static_cast<int64_t>(*count), field.whole_grid().cells() / members(), field.name(),
            runner_->state.for_member(count - counts.begin()),
            has_halves ? "; half storage holds at most 65504" : "",
            sketch().time && step_index() > 0 ? "; a shorter dt may be stable" : "",
            runner_->state.debug || !sweep().empty() ? "" : "; --debug finds the first");
    }
}

void SketchRun::require_stable() {
    require_finite();
    require_within_limits();
}

void SketchRun::require_within_limits() {
    if (deal_) return on_own_members([&] { require_within_limits(); });
    if (const auto problem = runner_->unmet_requirement()) {
        throw_run_error("after {} steps, the run is past its limits: {}", step_index(), *problem);
    }
}

const StepPlan& SketchRun::plan() const {
    return runner_->compiled->plan;
}

std::vector<PassReport> SketchRun::passes() {
    std::vector<PassReport> reports = runner_->compiled->steps.report();
    for (size_t pass = 0; deal_ && pass < deal_->pass_seconds.size(); ++pass)
        reports.at(pass).seconds += deal_->pass_seconds[pass];
    return reports;
}

std::vector<std::string> SketchRun::notes() const {
    std::vector<std::string> notes = sketch().notes;
    notes.insert(notes.end(), runner_->input_notes.begin(), runner_->input_notes.end());
    for (const Field& field : runner_->state.fields) {
        const std::string& note = field.spec().note_if_not_given;
        if (!note.empty() && !field.given) notes.push_back(note);
    }
    for (const auto& [pass, more] : runner_->state.op_notes)
        notes.insert(notes.end(), more.begin(), more.end());
    return notes;
}

std::vector<GeneratedShader> SketchRun::shaders() const {
    std::vector<GeneratedShader> shaders;
    for (const auto& [name, kernel] : runner_->state.kernels) {
        shaders.push_back({name, kernel.shader().text()});
    }
    return shaders;
}

const std::optional<Variant>& SketchRun::tuned() const {
    return runner_->tuned;
}

std::vector<Knob> SketchRun::knobs() const {
    std::vector<Knob> knobs;
    for (const PassPlan& pass : plan().step.passes)
        knobs.insert(knobs.end(), pass.knobs.begin(), pass.knobs.end());
    if (runner_->options.backend == Backend::automatic && may_pack(sketch()))
        knobs.push_back({"packed", {runner_->packed ? 0 : 1}});
    return knobs;
}

}  // namespace runnel
