#pragma once

#include "runnel/sketch/codegen/bound_pass.hpp"
#include "runnel/sketch/model/clock.hpp"

namespace runnel {

/// A pass of a sketch, compiled for one device and one set of sizes.
class Pass {
public:
    Pass() = default;
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    virtual void run(Clock clock, int64_t runs) = 0;
    /// Compiles what `run` would need for so many runs.
    virtual void prepare(int64_t runs) = 0;
    /// See PassReport.
    virtual std::string form() const = 0;
    /// The most runs that one trip to memory makes.
    virtual int depth() const { return 1; }
    /// The other settings that are worth timing.
    virtual std::vector<Knob> knobs() const { return {}; }
};

std::unique_ptr<Pass> make_stencil_pass(State& state, BoundPass routine, bool may_fuse);
std::unique_ptr<Pass> make_pairs_pass(State& state, BoundPass routine);
std::unique_ptr<Pass> make_neighbors_pass(State& state, BoundPass routine, const PassSpec& spec);
std::unique_ptr<Pass> make_op_pass(State& state, BoundPass routine, const PassSpec& spec);
std::unique_ptr<Pass> make_raw_pass(State& state, BoundPass routine, const PassSpec& spec);

}  // namespace runnel
