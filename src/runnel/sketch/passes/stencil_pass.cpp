#include "runnel/sketch/codegen/per_cell_launcher.hpp"
#include "runnel/sketch/passes/fusion.hpp"
#include "runnel/sketch/passes/pass.hpp"

namespace runnel {
namespace {

/// The depth for the runs that a deeper kernel leaves over.
constexpr int shallow_depth = 4;

/// Also a map pass, which is a stencil of radius 0.
class StencilPass : public Pass {
public:
    StencilPass(State& state, BoundPass routine, bool may_fuse)
        : state_(state),
          routine_(std::move(routine)),
          single_(state, routine_, "rn_update_cell", routine_.written),
          may_fuse_(may_fuse),
          depth_(may_fuse ? std::max(1, choose_fusion_depth(state, routine_)) : 1) {}

    void run(Clock clock, int64_t runs) override {
        while (runs > 0) {
            const int depth = depth_for(runs);
            const Arguments arguments = routine_.scope.arguments(state_);
            if (depth == 1) {
                single_.run(clock, arguments);
            } else {
                fused(depth).run(clock, arguments);
                state_.commit(routine_.written);
            }
            clock.advance(depth);
            runs -= depth;
        }
    }

    void prepare(int64_t runs) override {
        const Arguments arguments = routine_.scope.arguments(state_);
        while (runs > 0) {
            const int depth = depth_for(runs);
            depth == 1 ? single_.warm(arguments) : fused(depth).warm(arguments);
            runs %= depth;
        }
    }

    std::string form() const override { return depth_ > 1 ? "fused" : "cells"; }
    int depth() const override { return depth_; }

    std::vector<Knob> knobs() const override {
        std::vector<Knob> knobs;
        if (may_fuse_) knobs = fusion_knobs(state_, routine_, depth_);
        if (depth_ == 1 && !state_.packed) {
            knobs.push_back(
                knob_except("threads", {64, 128, 256, 512, 1024},
                            state_.tuning.threads.value_or(PerCellLauncher::default_threads)));
        }
        return knobs;
    }

private:
    int depth_for(int64_t runs) const {
        if (runs >= depth_) return depth_;
        return runs >= shallow_depth ? shallow_depth : 1;
    }

    /// Compiled when first needed, since a deep kernel takes seconds.
    const SlabLauncher& fused(int depth) {
        if (!fused_.contains(depth))
            fused_.emplace(depth, make_fused_kernel(state_, routine_, depth));
        return fused_.at(depth);
    }

    State& state_;
    BoundPass routine_;
    PerCellLauncher single_;
    bool may_fuse_;
    int depth_;
    std::map<int, SlabLauncher> fused_;
};

}  // namespace

std::unique_ptr<Pass> make_stencil_pass(State& state, BoundPass routine, bool may_fuse) {
    return std::make_unique<StencilPass>(state, std::move(routine), may_fuse);
}

}  // namespace runnel
