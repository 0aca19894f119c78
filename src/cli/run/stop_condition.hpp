#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

/// The condition of `--until`, on a sketch's metrics and params.
class StopCondition {
public:
    /// Refuses text that is no comparison, or that names something the sketch lacks.
    StopCondition(const std::string& text, const Sketch& sketch);

    /// In an ensemble, it must hold for every member. Throws if the fields are no longer finite,
    /// since the condition could then never be met.
    bool holds(SketchRun& simulation);
    /// The steps, up to `max_steps`, after which the condition will first hold, if it names nothing
    /// but params and a fixed step's `t`. Otherwise 1.
    int64_t steps_ahead(const SketchRun& simulation, int64_t max_steps) const;

    const std::string& text() const { return formula_.text(); }
    /// "residual = 0.25", as of the last `holds`.
    std::string last_values() const;

private:
    Formula formula_;
    std::map<std::string, double> values_;
};

}  // namespace runnel::cli
