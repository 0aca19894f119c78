#include <algorithm>

#include "runnel/compute/repeated_work.hpp"
#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/passes/shadertoy_inputs.hpp"

namespace runnel {
namespace {

/// A stencil, a map or a raw shader: code that runs once on every cell.
class CellsPass : public Pass {
public:
    CellsPass(State& state, const PassPlan& plan)
        : state_(state), plan_(plan), update_(state, plan), repeated_(state.device.engine()) {
        if (const auto* spec = plan.spec->as<ShadertoyPassSpec>())
            shadertoy_.emplace(state, plan, *spec);
    }

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0; --runs, clock.advance(1)) {
            Arguments arguments = scope_arguments(state_, plan_.bound.scope);
            if (shadertoy_)
                std::ranges::move(shadertoy_->arguments(clock.step), std::back_inserter(arguments));
            const auto update = [&] { update_.run(clock, arguments); };
            plan_.bound.packed ? repeated_.run(update) : update();
        }
    }

    void prepare(int64_t runs) override {
        if (runs > 0) update_.warm(scope_arguments(state_, plan_.bound.scope));
    }

private:
    State& state_;
    const PassPlan& plan_;
    CellUpdate update_;
    /// Keeps the memory through which a packed field is scattered into.
    RepeatedWork repeated_;
    std::optional<ShadertoyInputs> shadertoy_;
};

}  // namespace

std::unique_ptr<Pass> make_cells_pass(State& state, const PassPlan& plan) {
    return std::make_unique<CellsPass>(state, plan);
}

}  // namespace runnel
