#pragma once

#include "runnel/sketch/passes/brush.hpp"
#include "runnel/sketch/run/inputs.hpp"
#include "runnel/sketch/run/metrics.hpp"
#include "runnel/sketch/run/rank_agreement.hpp"

namespace runnel {

/// The plan for particular sizes, radii and repeats, and its compiled kernels.
struct CompiledSketch {
    CompiledSketch(State& state, PlanInputs given)
        : inputs(std::move(given)),
          plan(agree_on_plan(state.ranks, inputs)),
          init(std::in_place, state, plan.init),
          metrics(state, inputs, plan),
          steps(state, plan.step) {}

    PlanInputs inputs;
    StepPlan plan;
    /// It is dropped once it has run, with the memory of its passes.
    std::optional<Schedule> init;
    Metrics metrics;
    Schedule steps;
    std::optional<Brush> brush;
};

/// What lies behind a SketchRun, at an address that never changes.
struct SketchRun::Runner {
    /// Each field that `old` has in the same type and shape goes on from there.
    Runner(Device& device, Sketch loaded, RunOptions given, const Runner* old = nullptr);

    /// What a plan for the present params and fields follows from.
    PlanInputs plan_inputs() const;
    /// Every param's value, with `settings` before what tuning chose.
    ParamValues resolve(const ParamValues& settings) const;
    /// Each member of the run with these settings, at the time that it has now.
    std::vector<RunMember> resolve_members(const ParamValues& settings) const;
    /// The same for any of the sweep's members, which keep their times from `members`.
    std::vector<RunMember> resolve_members(const ParamValues& settings, IndexRange range,
                                           std::vector<RunMember> members) const;
    /// A rank that has none of an ensemble's members keeps the first, which it never runs.
    bool is_stand_in() const { return options.members && options.members->count == 0; }
    /// The options that would start the run again, without its inputs, with these params.
    RunOptions options_with(const ParamValues& settings) const;
    /// What is wrong, if the state breaks a `[[require]]` that names a metric.
    std::optional<std::string> unmet_requirement();
    /// Refuses a metric that code reads as a float, and that a float cannot hold. One that depends
    /// on fields is checked only `at_start`, since it may later decay to nothing, as the fields do.
    void require_float_metrics(bool at_start);

    /// What a file of this field carries beside the values.
    SaveOptions save_options(const std::string& field);

    Sketch sketch;
    /// The options without their inputs, params and checkpoint.
    RunOptions options;
    State state;
    Variation variation;
    /// The params that settings and inputs chose; the others follow from them.
    ParamValues chosen;
    std::vector<std::string> input_notes;
    /// The names that each field's input gave its rows.
    std::map<std::string, std::vector<std::string>> labels;
    bool has_16_bit_picture = false;
    /// What `runnel tune` saved, if it is in use.
    std::optional<Variant> tuned;
    /// The fields are in textures. That is chosen once, before they are allocated.
    bool packed = false;
    Split split;
    /// The device's memory that was taken before the fields were.
    int64_t bytes_in_use = 0;
    std::unique_ptr<CompiledSketch> compiled;
    /// The fields at the start of the step that `show_turns` is showing a part of.
    std::optional<FieldHold> step_start;

private:
    /// These refuse a checkpoint that does not fit the sketch.
    void take_settings(const Checkpoint& saved);
    void take_fields(const Checkpoint& saved);
    void take_time(const Checkpoint& saved);
    void create_numbers();
    void create_fields(Start start, std::map<std::string, HostArray> member_inputs);
    /// Copies the fields that fit. Returns false if every field that the steps change starts
    /// afresh.
    bool continue_fields(const Runner& old);
};

}  // namespace runnel
