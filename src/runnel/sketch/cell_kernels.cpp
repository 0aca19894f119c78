#include "runnel/sketch/cell_kernels.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

constexpr int threads = 256;

std::vector<Fields> share_out(const State& state, const Routine& routine, size_t inputs,
                              const Fields& outputs) {
    const gl::Limits& limits = state.device.limits();
    const int64_t room = state.packed ? std::min(limits.draw_buffers, limits.shader_outputs - 1)
                                      : free_storage_blocks(limits, inputs);
    const int64_t most_inputs = state.packed ? limits.samplers : free_storage_blocks(limits, 0) - 1;
    if (static_cast<int64_t>(inputs) > most_inputs) {
        refuse_at(routine.origin,
                  format_text("'{}' uses {} fields, and this device can bind {}; join scalar "
                              "fields into a vec4, or split the pass",
                              routine.name, inputs, most_inputs));
    }
    std::vector<Fields> shares;
    int64_t used = room;
    for (Field* field : outputs) {
        const int64_t needed = state.packed ? field->type().words() : 1;
        if (used + needed > room) {
            shares.emplace_back();
            used = 0;
        }
        shares.back().push_back(field);
        used += needed;
    }
    return shares;
}

}  // namespace

int64_t free_storage_blocks(const gl::Limits& limits, size_t inputs) {
    constexpr int fault_blocks = 1;
    return std::min(limits.storage_blocks, limits.shader_outputs) - fault_blocks -
           static_cast<int64_t>(inputs);
}

CellKernels::CellKernels(State& state, const Routine& routine, const std::string& work,
                         Fields outputs, Field* total)
    : state_(state), outputs_(std::move(outputs)) {
    Recipe recipe{.body = state.packed ? "sketch/cells.frag" : "sketch/cells.comp",
                  .slots = {{"WORK", work}, {"THREADS", std::to_string(threads)}},
                  .total = total,
                  .halo = routine.radius};
    const auto layout = [row_cells = routine.grid.row_cells()](const Slab& slab, Arguments&) {
        return ceil_div(slab.rows * row_cells, threads);
    };
    for (Fields& share : share_out(state, routine, inputs_of(routine, recipe).size(), outputs_)) {
        recipe.outputs = std::move(share);
        kernels_.emplace_back(state, routine, recipe, layout);
    }
}

void CellKernels::run(const Clock& clock, const Arguments& arguments) const {
    for (const SketchKernel& kernel : kernels_) kernel.run(clock, arguments);
    state_.commit(outputs_);
}

void CellKernels::warm(const Arguments& arguments) const {
    for (const SketchKernel& kernel : kernels_) kernel.warm(arguments);
}

}  // namespace runnel
