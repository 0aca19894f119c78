#pragma once

#include "runnel/sketch/codegen/slab_launcher.hpp"

namespace runnel {

/// One run of a function on every cell, by fragment or compute shader. It takes several kernels
/// if one cannot bind all the outputs.
class PerCellLauncher {
public:
    static constexpr int default_threads = 256;

    /// `work` names the GLSL function. `total` is as in Recipe.
    PerCellLauncher(State& state, const BoundPass& routine, const std::string& work, Fields outputs,
                    Field* total = nullptr);

    void run(const Clock& clock, const Arguments& arguments) const;
    void warm(const Arguments& arguments) const;

private:
    State& state_;
    Fields outputs_;
    Fields scattered_;
    std::vector<SlabLauncher> kernels_;
};

/// The buffers that a compute kernel can write while it reads `inputs`.
int64_t free_storage_blocks(const gl::Limits& limits, size_t inputs);
/// The words that one draw can write, if it also binds so many buffers.
int64_t free_render_targets(const gl::Limits& limits, int64_t buffers);

}  // namespace runnel
