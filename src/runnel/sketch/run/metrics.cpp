#include "runnel/sketch/run/metrics.hpp"

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

/// Otherwise a run's result would depend on how often it was looked at.
void require_steps_ignore(const NameSet& measured_fields, State& state) {
    for (const PassSpec* pass : leaf_passes(state.sketch.step)) {
        const BoundPass routine = bind_pass(state, *pass, 0);
        Fields used = routine.read();
        used.insert(used.end(), routine.written.begin(), routine.written.end());
        used.insert(used.end(), routine.scattered.begin(), routine.scattered.end());
        for (const Field* field : used) {
            if (!measured_fields.contains(field->name())) continue;
            if (routine.code.own_names.contains(field->name()) &&
                std::ranges::count(routine.written, field) == 0) {
                continue;
            }
            throw_input_error(pass->origin,
                              "'{}' uses '{}', which a [[measure]] pass writes only when it is "
                              "looked at; compute it in a [[step]] pass",
                              pass->name, field->name());
        }
    }
}

}  // namespace

Metrics::Metrics(State& state)
    : state_(state),
      passes_(state, state.sketch.measure, Phase::measure),
      measured_fields_(fields_written_by(state.sketch.measure)) {
    if (!measured_fields_.empty()) require_steps_ignore(measured_fields_, state);
    for (const MetricSpec& spec : state.sketch.metrics) {
        const uint32_t stream = stream_of(Phase::metrics, metrics_.size(), spec.origin);
        Metric& metric = metrics_[spec.name];
        metric.fields = fields_behind(state.sketch, spec);
        if (!spec.derived) metric.reducer = std::make_unique<Reducer>(state, spec, stream);
    }
}

void Metrics::refresh(const std::string& field) {
    // A measure pass that reads a metric sees what the passes before it wrote.
    if (!measured_fields_.contains(field) || measuring_ || measured_version_ == state_.version)
        return;
    measuring_ = true;
    try {
        // Or a pass that builds on its old values would count how often it was looked at.
        for (const std::string& name : measured_fields_) {
            fill_with_zeros(state_.field(name).values());
            ++state_.field(name).version;
        }
        passes_.run_once();
    } catch (...) {
        measuring_ = false;
        throw;
    }
    measuring_ = false;
    measured_version_ = state_.version;
}

double Metrics::metric(const std::string& name) {
    const MetricSpec& spec = require_named(state_.sketch.metrics, name, "metric");
    Metric& metric = metrics_.at(name);
    for (const std::string& field : metric.fields) refresh(field);
    if (metric.version == state_.version) return metric.value;
    metric.value = spec.derived ? spec.derived->evaluate([&](const std::string& other) {
        return state_.params.contains(other) ? state_.params.at(other) : this->metric(other);
    })
                                : metric.reducer->measure();
    metric.version = state_.version;
    return metric.value;
}

int64_t Metrics::count_non_finite(const Field& field) {
    if (is_integer(field.type().dtype) || field.spec().may_hold_any_bits || field.version == 0)
        return 0;
    const MetricSpec count{field.name(), field.spec().origin, Reduction::sum,
                           field.type().is_array
                               ? format_text("!rn_all_finite_{0}({0})", field.name())
                               : format_text("!rn_is_finite({})", field.name())};
    Reducer& reducer = finite_checks_.try_emplace(field.name(), state_, count, 0).first->second;
    return static_cast<int64_t>(reducer.measure());
}

}  // namespace runnel
