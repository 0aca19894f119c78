#pragma once

#include "runnel/sketch/passes/reducer.hpp"
#include "runnel/sketch/run/schedule.hpp"

namespace runnel {

/// The `[[measure]]` passes and the metrics. Each runs only when it is wanted and out of date.
class Metrics {
public:
    /// The state and the plan must outlive the metrics.
    Metrics(State& state, const StepPlan& plan);

    /// Runs the measure passes if they write this field.
    void refresh(const std::string& field);
    double metric(const std::string& name);
    /// How many of the field's cells hold a NaN or an infinity. Measure passes do not run for this.
    int64_t count_non_finite(const Field& field, const PlanInputs& inputs);

private:
    struct Metric {
        std::set<std::string> fields;
        /// Null for a metric that follows from others.
        std::unique_ptr<Reducer> reducer;
        int64_t version = -1;
        double value = 0;
    };

    State& state_;
    Schedule passes_;
    std::set<std::string> measured_fields_;
    int64_t measured_version_ = -1;
    bool measuring_ = false;
    std::map<std::string, Metric> metrics_;
    std::map<std::string, Reducer> finite_checks_;
};

}  // namespace runnel
