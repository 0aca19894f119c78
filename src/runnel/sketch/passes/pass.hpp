#pragma once

#include "runnel/sketch/passes/planned_kernel.hpp"

namespace runnel {

struct Op;

/// Carries out a PassPlan. The state and the plan must outlive it.
class Pass {
public:
    Pass() = default;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    virtual void run(Clock clock, int64_t runs) = 0;
    /// Compiles what `run` would need for so many runs.
    virtual void prepare(int64_t runs) = 0;
    /// Empty unless the pass sends particles between ranks.
    virtual std::optional<ParticleTraffic> traffic() const { return std::nullopt; }
};

/// For a map, a stencil or a raw pass, one run at a time.
std::unique_ptr<Pass> make_cells_pass(State& state, const PassPlan& plan);
/// For a pairs or neighbors pass.
std::unique_ptr<Pass> make_pairs_pass(State& state, const PassPlan& plan, const PairSumsPlan& sums);
std::unique_ptr<Pass> make_op_pass(State& state, const PassPlan& plan, Op op);

/// For a pass that takes an ensemble's members in turn. `make` gives the pass for one.
std::unique_ptr<Pass> make_each_member_pass(State& state, const PassPlan& plan,
                                            const std::function<std::unique_ptr<Pass>()>& make);

}  // namespace runnel
