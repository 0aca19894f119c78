#pragma once

#include "runnel/sketch/codegen/bound_pass.hpp"

namespace runnel {

/// What sets one kind of kernel apart. The generator adds the rest around the user's code.
struct KernelTemplate {
    /// The template with `main`, under shaders/; a `.frag` is drawn.
    std::string body;
    Slots slots;
    Lists lists;
    Fields outputs;
    /// The running totals of a pairs pass.
    Field* total = nullptr;
    bool shuffles = false;
    /// Rows are moved four cells at a time where they allow it.
    bool moves_quads = false;
    /// The rows that a launch reads beyond those it writes, on each side.
    int64_t halo = 0;
    /// How often the user's code runs for each cell.
    int64_t runs_per_cell = 1;
    /// Another kernel runs the same code on the same cells, and prints for both.
    bool muted = false;
    /// Packed outputs are its render targets.
    bool draws_outputs = false;
};

/// Every field that the kernel reads.
Fields inputs_of(const BoundPass& routine, const KernelTemplate& recipe);

Shader generate_shader(const State& state, const BoundPass& routine, const KernelTemplate& recipe);

}  // namespace runnel
