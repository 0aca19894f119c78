#pragma once

#include "cli/run/step_log.hpp"
#include "runnel/sketch/run/stability_watch.hpp"

namespace runnel::cli {

/// The table of `--metrics`: the step, and then a column for each metric.
class MetricsTable : public StepLog {
public:
    MetricsTable(const std::filesystem::path& path, const SketchRun& simulation);

    /// As `resume`, at the present step. `is_changed` says that the state is not the one that was
    /// saved.
    void resume_at(SketchRun& simulation, bool is_changed);
    /// If a metric is not finite, `watch` checks the state, so a run that has blown up gets no row.
    void add_row(SketchRun& simulation, StabilityWatch& watch);

private:
    /// Whether a saved row matches the present values. Another device may round differently, and a
    /// metric may be mere rounding error, so it is enough that most values are close.
    bool describes(const std::string& row, const std::vector<double>& metrics) const;

    char separator_;
};

/// Refuses a path that is not a writable table, and a sketch without metrics.
void check_metrics_output(const std::filesystem::path& path, const Sketch& sketch);

}  // namespace runnel::cli
