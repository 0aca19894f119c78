#pragma once

#include "runnel/sketch/passes/brush.hpp"
#include "runnel/sketch/run/inputs.hpp"
#include "runnel/sketch/run/metrics.hpp"

namespace runnel {

/// Everything that is compiled for particular sizes, radii and repeats.
struct CompiledSketch {
    explicit CompiledSketch(State& state)
        : metrics(state), steps(state, state.sketch.step, Phase::step) {}

    Metrics metrics;
    Schedule steps;
    std::optional<Brush> brush;
};

/// What lies behind a SketchRun, at an address that never changes.
struct SketchRun::Runner {
    /// Each field that `old` has in the same type and shape goes on from there.
    Runner(Device& device, Sketch loaded, RunOptions given, const Runner* old = nullptr);

    /// Every param's value, with `settings` before what tuning chose.
    ParamValues resolve(const ParamValues& settings) const;
    /// What would start it again, without its inputs, with these params.
    RunOptions options_with(const ParamValues& settings) const;
    /// What is wrong, if the state breaks a `[[require]]` that names a metric.
    std::optional<std::string> unmet_requirement();
    /// Refuses a metric that code reads as a float, and that a float cannot hold. One that depends
    /// on fields is checked only `at_start`, since it may later decay to nothing, as the fields do.
    void require_float_metrics(bool at_start);

    /// What a file of this field carries beside the values.
    SaveOptions save_options(const std::string& field);

    Sketch sketch;
    /// Without inputs, params or a checkpoint.
    RunOptions options;
    State state;
    /// What settings and inputs chose; the rest follows from it.
    ParamValues chosen;
    std::vector<std::string> input_notes;
    /// By field, as its input had them.
    std::map<std::string, std::vector<std::string>> labels;
    bool has_16_bit_picture = false;
    std::optional<Variant> tuned;
    std::unique_ptr<CompiledSketch> programs;

private:
    /// Each refuses a checkpoint that does not fit the sketch.
    void take_settings(const Checkpoint& saved);
    void take_fields(const Checkpoint& saved);
    void recall_tuning();
    void create_fields(Start start);
    /// False if all that the steps change starts again.
    bool continue_fields(const Runner& old);
};

}  // namespace runnel
