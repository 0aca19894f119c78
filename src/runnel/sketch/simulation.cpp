#include "runnel/sketch/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/compute/transfer.hpp"
#include "runnel/sketch/brush.hpp"
#include "runnel/sketch/dependencies.hpp"
#include "runnel/sketch/inputs.hpp"
#include "runnel/sketch/memory_plan.hpp"
#include "runnel/sketch/named.hpp"
#include "runnel/sketch/observer.hpp"

namespace runnel {
namespace {

/// `step_index` is a GLSL int.
constexpr int64_t most_steps = std::numeric_limits<int32_t>::max();

void check_edges(const FieldSpec& field, const ParamValues& params) {
    for (const auto& sides : field.edges) {
        for (const Edge& edge : sides) {
            const double value = evaluate(edge.value, params);
            try {
                convert(HostArray({}, std::vector{value}), field.type.dtype);
            } catch (const InputError&) {
                refuse_at(field.origin, format_text("the {} field '{}' cannot have the boundary {}",
                                                    field.type.glsl, field.name, value));
            }
        }
    }
}

ParamValues checked_params(const Sketch& sketch, const ParamValues& chosen) {
    ParamValues params = resolve_params(sketch, chosen);
    for (const FieldSpec& field : sketch.fields) check_edges(field, params);
    return params;
}

/// Software renderers draw several times faster than they dispatch. Only fusing and tiling, which
/// need buffers, make up for that.
bool packs_fields(const Device& device, const Sketch& sketch, Backend backend) {
    if (backend != Backend::automatic) return backend == Backend::fragment;
    const auto wants_buffers = [&](const PassSpec* pass) {
        const size_t axes = find_named(sketch.fields, pass->writes.front())->shape.size();
        return pass->kind == PassKind::pairs || (pass->kind == PassKind::stencil && axes == 2);
    };
    return device.capabilities().software && !sketch.step.empty() &&
           std::ranges::none_of(leaf_passes(sketch.step), wants_buffers);
}

/// Everything that is compiled for particular sizes, radii and repeats.
struct Programs {
    explicit Programs(State& state)
        : observer(state), steps(state, state.sketch.step, Phase::step) {}

    Observer observer;
    Schedule steps;
    std::optional<Brush> brush;
};

}  // namespace

struct Simulation::Runner {
    Runner(Device& device, Sketch loaded, SimulationOptions options)
        : sketch(std::move(loaded)), state{device,
                                           sketch,
                                           options.backend,
                                           packs_fields(device, sketch, options.backend),
                                           options.seed,
                                           options.tuning} {
        Start start = fit_inputs(sketch, options.params, std::move(options.inputs));
        chosen = start.chosen;
        state.params = checked_params(sketch, chosen);
        create_fields(std::move(start));

        Schedule init(state, sketch.init, Phase::init);
        programs = std::make_unique<Programs>(state);
        init.run_once();
        state.faults.check();
        for (Field& field : state.fields) field.drop_spare();
    }

    Runner(const Runner& old, Backend backend)
        : sketch(old.sketch),
          state{old.state.device, sketch,
                backend,          packs_fields(old.state.device, sketch, backend),
                old.state.seed,   old.state.tuning,
                old.state.params},
          chosen(old.chosen) {
        create_fields({});
        for (const Field& from : old.state.fields) state.field(from.name()).continue_from(from);
        state.step = old.state.step;
        programs = std::make_unique<Programs>(state);
    }

    void create_fields(Start start) {
        state.metric = [this](const std::string& name) { return programs->observer.metric(name); };
        require_room(state.device, sketch, state.params, state.packed);
        for (const FieldSpec& spec : sketch.fields) {
            Field& field = state.fields.emplace_back(state.device, spec,
                                                     grid_of(spec, state.params), state.packed);
            if (const auto pattern = start.patterns.find(spec.name);
                pattern != start.patterns.end()) {
                start.values.emplace(spec.name, centred(pattern->second, field.grid().shape()));
            }
            if (const auto input = start.values.extract(spec.name)) {
                upload_into(state.device, field.values(), input.mapped());
                field.given = true;
            }
        }
    }

    bool keeps_shapes(const ParamValues& params) const {
        return std::ranges::all_of(state.fields, [&](const Field& field) {
            return grid_of(field.spec(), params) == field.grid();
        });
    }

    void adopt(ParamValues params) {
        const bool recompiles = std::ranges::any_of(
            structural_params(sketch),
            [&](const auto& name) { return params.at(name) != state.params.at(name); });
        std::swap(state.params, params);
        try {
            if (recompiles) programs = std::make_unique<Programs>(state);
        } catch (...) {
            state.params = std::move(params);
            throw;
        }
        ++state.version;
    }

    Sketch sketch;
    State state;
    /// What settings and inputs chose; the rest follows from it.
    ParamValues chosen;
    std::unique_ptr<Programs> programs;
};

Simulation::Simulation(Device& device, Sketch sketch, SimulationOptions options)
    : runner_(std::make_unique<Runner>(device, std::move(sketch), std::move(options))) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Sketch& Simulation::sketch() const {
    return runner_->sketch;
}

const ParamValues& Simulation::params() const {
    return runner_->state.params;
}

int64_t Simulation::step_index() const {
    return runner_->state.step;
}

void Simulation::prepare(int64_t steps) {
    runner_->programs->steps.prepare(std::clamp<int64_t>(steps, 0, most_steps));
    finish();
}

void Simulation::step(int64_t steps) {
    if (steps < 0 || steps > most_steps - step_index()) {
        refuse("cannot take {} steps: a run has from 0 to {} in all", steps, most_steps);
    }
    runner_->programs->steps.advance(steps);
    runner_->state.device.flush();
}

void Simulation::finish() {
    runner_->state.faults.check();
}

void Simulation::set_param(const std::string& name, std::string_view text) {
    ParamValues chosen = runner_->chosen;
    chosen[name] = parse_setting(sketch(), name, text);
    ParamValues params = checked_params(sketch(), chosen);
    if (runner_->keeps_shapes(params)) {
        runner_->adopt(std::move(params));
        runner_->chosen = std::move(chosen);
        return;
    }
    const State& state = runner_->state;
    SimulationOptions options{.backend = state.backend, .seed = state.seed, .tuning = state.tuning};
    for (const auto& [key, value] : chosen) {
        options.params[key] = format_param(*find_named(sketch().params, key), value);
    }
    runner_ = std::make_unique<Runner>(state.device, sketch(), std::move(options));
}

void Simulation::set_backend(Backend backend) {
    finish();
    runner_ = std::make_unique<Runner>(*runner_, backend);
}

void Simulation::paint(const Stroke& stroke) {
    const std::optional<BrushSpec>& spec = sketch().brush;
    if (!spec) refuse("this sketch has no [brush]");
    std::optional<Brush>& brush = runner_->programs->brush;
    if (!brush) brush.emplace(runner_->state, *spec);
    brush->paint(stroke);
}

Shape Simulation::shape_of(const std::string& field) const {
    return runner_->state.field(field).values().shape();
}

Array Simulation::field(const std::string& name) {
    runner_->programs->observer.refresh(name);
    return runner_->state.field(name).values();
}

HostArray Simulation::read(const std::string& field) {
    const Array values = this->field(field);
    finish();
    return download(runner_->state.device, values);
}

void Simulation::write(const std::string& field, HostArray values) {
    State& state = runner_->state;
    const Array& destination = state.field(field).values();
    if (values.shape() != destination.shape()) {
        refuse("cannot store {} in '{}', which is {}", describe(values.shape()), field,
               describe(destination.shape()));
    }
    upload_into(state.device, destination, convert(std::move(values), destination.dtype()));
    ++state.version;
}

double Simulation::metric(const std::string& name) {
    const double value = runner_->programs->observer.metric(name);
    finish();
    return value;
}

void Simulation::require_finite() {
    finish();
    for (const Field& field : runner_->state.fields) {
        const int64_t count = runner_->programs->observer.count_non_finite(field);
        if (count == 0) continue;
        fail("after {} steps, {} of the {} cells of '{}' are NaN or infinite", step_index(), count,
             field.grid().cells(), field.name());
    }
}

std::vector<PassReport> Simulation::passes() {
    return runner_->programs->steps.report();
}

}  // namespace runnel
