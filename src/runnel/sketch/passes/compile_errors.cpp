#include "runnel/sketch/passes/compile_errors.hpp"

#include "runnel/glsl/error_list.hpp"
#include "runnel/sketch/passes/planned_kernel.hpp"

namespace runnel {

void throw_all_compile_errors(State& state, const PlanInputs& inputs, const ShaderError& first) {
    const StepPlan plan = plan_sketch(inputs);
    ErrorList errors;
    const auto compile = [&](const BoundPass& pass, const KernelPlan& kernel) {
        errors.attempt([&] { const PlannedKernel compiled(state, pass, kernel); });
    };
    for (const PhasePlan* phase : {&plan.init, &plan.step, &plan.measure}) {
        // Each kernel of a pass has all its code.
        for (const PassPlan& pass : phase->passes) {
            if (pass.sums || !pass.kernels.empty())
                compile(pass.bound, pass.sums ? pass.sums->kernel : pass.kernels.front());
        }
    }
    for (const MetricPlan& metric : plan.metrics) compile(metric.bound, metric.kernel);
    errors.add(first.what());
    throw ShaderError(errors.text(), first.glsl);
}

}  // namespace runnel
