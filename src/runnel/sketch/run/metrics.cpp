#include "runnel/sketch/run/metrics.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {

Metrics::Metrics(State& state, const StepPlan& plan)
    : state_(state),
      passes_(state, plan.measure),
      measured_fields_(fields_written_by(state.sketch.measure)) {
    for (const MetricSpec& spec : state.sketch.metrics)
        metrics_[spec.name].fields = fields_behind(state.sketch, spec);
    for (const MetricPlan& metric : plan.metrics)
        metrics_[metric.bound.name].reducer = std::make_unique<Reducer>(state, metric);
}

void Metrics::refresh(const std::string& field) {
    // A measure pass that reads a metric sees what the passes before it wrote.
    if (!measured_fields_.contains(field) || measuring_ || measured_version_ == state_.version)
        return;
    measuring_ = true;
    try {
        // The fields start from zero, or a pass that builds on them would count the looks.
        for (const std::string& name : measured_fields_) state_.field(name).clear();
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

int64_t Metrics::count_non_finite(const Field& field, const PlanInputs& inputs) {
    if (is_integer(field.type().dtype) || field.spec().may_hold_any_bits || field.version == 0)
        return 0;
    if (!finite_checks_.contains(field.name())) {
        const std::string test = field.type().is_array
                                     ? format_text("!rn_all_finite_{0}({0})", field.name())
                                     : format_text("!rn_is_finite({})", field.name());
        const MetricSpec count{field.name(), field.spec().origin, Reduction::sum, test};
        finite_checks_.try_emplace(field.name(), state_, plan_metric(inputs, count, 0));
    }
    return static_cast<int64_t>(finite_checks_.at(field.name()).measure());
}

}  // namespace runnel
