#include "runnel/sketch/run/metrics.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {

Metrics::Metrics(State& state, const PlanInputs& inputs, const StepPlan& plan)
    : state_(state),
      inputs_(inputs),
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

std::vector<double> Metrics::work_out(const MetricSpec& spec, const Metric& metric) {
    if (!spec.derived) return metric.reducer->measure();
    if (spec.is_time) state_.fetch_time();
    std::vector<double> values(state_.members.size());
    for (size_t member = 0; member < values.size(); ++member) {
        values[member] = spec.is_time ? state_.members[member].timeline.time_at(state_.step)
                                      : spec.derived->evaluate([&](const std::string& other) {
                                            return state_.value_of(other, member);
                                        });
    }
    return values;
}

const std::vector<double>& Metrics::metric(const std::string& name) {
    const MetricSpec& spec = require_named(state_.sketch.metrics, name, "metric");
    Metric& metric = metrics_.at(name);
    for (const std::string& field : metric.fields) refresh(field);
    if (metric.version == state_.version) return metric.values;
    metric.values = work_out(spec, metric);
    metric.version = state_.version;
    return metric.values;
}

void Metrics::measure(const std::string& name) {
    const MetricSpec& spec = require_named(state_.sketch.metrics, name, "metric");
    if (spec.is_time || (state_.holds_dt && name == "dt")) return;
    Metric& metric = metrics_.at(name);
    for (const std::string& field : metric.fields) refresh(field);
    if (metric.device_version == state_.version) return;
    if (spec.derived) {
        (metric.formula ? *metric.formula : metric.formula.emplace(state_, inputs_, spec)).run();
    } else {
        metric.reducer->measure_into(state_.numbers.value().slots().of_metric(name).value());
    }
    metric.device_version = state_.version;
}

std::vector<double> Metrics::count_non_finite(const Field& field) {
    const FieldSpec& spec = field.spec();
    if (is_integer(field.type().dtype) || spec.may_hold_any_bits || spec.is_scratch ||
        field.version == 0)
        return {};
    if (!finite_checks_.contains(field.name())) {
        const std::string test = field.type().is_array
                                     ? format_text("!rn_all_finite_{0}({0})", field.name())
                                     : format_text("!rn_is_finite({})", field.name());
        const MetricSpec count{field.name(), field.spec().origin, Reduction::sum, test};
        finite_checks_.try_emplace(field.name(), state_, plan_metric(inputs_, count, 0));
    }
    return finite_checks_.at(field.name()).measure();
}

}  // namespace runnel
