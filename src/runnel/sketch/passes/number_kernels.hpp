#pragma once

#include "runnel/sketch/codegen/formula_shader.hpp"
#include "runnel/sketch/plan/step_plan.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

// The small kernels that keep the table of numbers up to date, so that a step need not wait for the
// host.

/// Combines each member's partial results of a reduction into a slot.
void finish_metric(State& state, const MetricPlan& plan, const Array& partials, int slot);

/// A metric that follows from others. The state must outlive it.
class FormulaKernel {
public:
    FormulaKernel(State& state, const PlanInputs& inputs, const MetricSpec& metric);

    /// Measures the metrics that it names, and then sets its own slot.
    void run() const;

private:
    State& state_;
    FormulaShader source_;
    Kernel kernel_;
};

/// The end of an adaptive step. The state must outlive it.
class TimeAdvance {
public:
    explicit TimeAdvance(State& state);

    /// Adds `dt` to `t`. If it is negative or not finite, the next wait for the device throws.
    void run() const;

private:
    State& state_;
    Kernel kernel_;
    Arguments arguments_;
};

}  // namespace runnel
