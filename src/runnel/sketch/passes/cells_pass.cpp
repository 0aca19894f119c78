#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/passes/shadertoy_inputs.hpp"

namespace runnel {
namespace {

/// A stencil, a map or a raw shader: code that runs once on every cell.
class CellsPass : public Pass {
public:
    CellsPass(State& state, const PassPlan& plan)
        : state_(state), plan_(plan), single_(state, plan) {
        if (const auto* spec = plan.spec->as<ShadertoyPassSpec>())
            shadertoy_.emplace(state, plan, *spec);
    }

    void run(Clock clock, int64_t runs) override {
        while (runs > 0) {
            const Arguments arguments = shadertoy_ ? shadertoy_->arguments(clock.step)
                                                   : scope_arguments(state_, plan_.bound.scope);
            const KernelPlan* kernel = plan_.fused_for(runs);
            if (kernel != nullptr) {
                fused(*kernel).run(clock, arguments);
                state_.commit(plan_.swapped);
            } else {
                single_.run(clock, arguments);
            }
            const int depth = kernel != nullptr ? kernel->depth() : 1;
            clock.advance(depth);
            runs -= depth;
        }
    }

    void prepare(int64_t runs) override {
        const Arguments arguments = scope_arguments(state_, plan_.bound.scope);
        while (const KernelPlan* kernel = plan_.fused_for(runs)) {
            fused(*kernel).warm(arguments);
            runs %= kernel->depth();
        }
        if (runs > 0) single_.warm(arguments);
    }

private:
    /// A fused kernel is compiled when first needed, since a deep one takes seconds.
    const PlannedKernel& fused(const KernelPlan& kernel) {
        return fused_.try_emplace(kernel.depth(), state_, plan_.bound, kernel).first->second;
    }

    State& state_;
    const PassPlan& plan_;
    CellUpdate single_;
    std::map<int, PlannedKernel> fused_;
    std::optional<ShadertoyInputs> shadertoy_;
};

}  // namespace

std::unique_ptr<Pass> make_cells_pass(State& state, const PassPlan& plan) {
    return std::make_unique<CellsPass>(state, plan);
}

}  // namespace runnel
