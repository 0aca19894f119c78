#pragma once

#include "runnel/sketch/clock.hpp"
#include "runnel/sketch/routine.hpp"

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
};

/// `outputs` are the written fields whose new values are kept.
std::unique_ptr<Pass> make_stencil_pass(State& state, Routine routine, Fields outputs,
                                        bool may_fuse);
std::unique_ptr<Pass> make_pairs_pass(State& state, Routine routine, Fields outputs);

}  // namespace runnel
