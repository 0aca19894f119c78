#pragma once

#include "runnel/sketch/passes/number_kernels.hpp"
#include "runnel/sketch/passes/reducer.hpp"
#include "runnel/sketch/run/schedule.hpp"

namespace runnel {

/// The `[[measure]]` passes and the metrics. Each runs only when it is wanted and out of date.
class Metrics {
public:
    /// The arguments must outlive the metrics.
    Metrics(State& state, const PlanInputs& inputs, const StepPlan& plan);

    /// Runs the measure passes if they write this field.
    void refresh(const std::string& field);
    /// The value for each member, which waits for the device.
    const std::vector<double>& metric(const std::string& name);
    /// Brings the metric up to date in the table of numbers, without waiting.
    void measure(const std::string& name);
    /// How many of each member's cells in the field hold a NaN or an infinity. Measure passes do
    /// not run for this.
    std::vector<double> count_non_finite(const Field& field);

private:
    struct Metric {
        std::set<std::string> fields;
        /// Null for a metric that follows from others.
        std::unique_ptr<Reducer> reducer;
        /// For the others, compiled when a kernel first needs the metric.
        std::optional<FormulaKernel> formula;
        std::vector<double> values;
        /// The versions of the state that `values` and the table of numbers have.
        int64_t version = -1;
        int64_t device_version = -1;
    };

    std::vector<double> work_out(const MetricSpec& spec, const Metric& metric);

    State& state_;
    const PlanInputs& inputs_;
    Schedule passes_;
    std::set<std::string> measured_fields_;
    int64_t measured_version_ = -1;
    bool measuring_ = false;
    std::map<std::string, Metric> metrics_;
    std::map<std::string, Reducer> finite_checks_;
};

}  // namespace runnel
