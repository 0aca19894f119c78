#include "runnel/sketch/codegen/per_cell_launcher.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

constexpr int fault_blocks = 1;

std::vector<Fields> share_out(const State& state, const BoundPass& routine, size_t inputs,
                              const Fields& outputs) {
    const gl::Limits& limits = state.device.engine().limits();
    const int64_t scattered = std::ssize(routine.scattered);
    // Arrays stay in buffers, which a fragment shader's outputs share their number with.
    const auto is_array = [](const Field* field) { return field->type().is_array; };
    const int64_t buffers = scattered + std::ranges::count_if(routine.nearby, is_array) +
                            std::ranges::count_if(outputs, is_array);
    const int64_t room = state.packed ? free_render_targets(limits, buffers)
                                      : free_storage_blocks(limits, inputs) - scattered;
    const int64_t max_inputs = state.packed ? limits.samplers : free_storage_blocks(limits, 0) - 1;
    if (static_cast<int64_t>(inputs) > max_inputs) {
        throw_input_error(routine.origin,
                          "'{}' uses {} fields, and this device can bind {}; join scalar "
                          "fields into a vec4, or split the pass",
                          routine.name, inputs, max_inputs);
    }
    if (state.packed && routine.uses_arrays()) {
        Fields arrays = routine.nearby;
        std::erase_if(arrays, std::not_fn(is_array));
        require_one_block(arrays, routine, state);
        if (fault_blocks + buffers > limits.storage_blocks ||
            (room < 4 && !std::ranges::all_of(outputs, is_array))) {
            throw_input_error(routine.origin,
                              "'{}' uses more arrays than this device can bind "
                              "to a fragment shader; use auto",
                              routine.name);
        }
    }
    std::vector<Fields> shares(1);
    int64_t used = 0;
    for (Field* field : outputs) {
        const int64_t needed = !state.packed ? 1 : is_array(field) ? 0 : field->type().words();
        if (used + needed > room) {
            shares.emplace_back();
            used = 0;
        }
        shares.back().push_back(field);
        used += needed;
    }
    // A second kernel would scatter again.
    if (scattered > 0 && (shares.size() > 1 || room < 0)) {
        throw_input_error(routine.origin,
                          "'{}' scatters, so it must run as one kernel, and this device cannot "
                          "bind all its fields to one; split the pass",
                          routine.name);
    }
    return shares;
}

}  // namespace

int64_t free_storage_blocks(const gl::Limits& limits, size_t inputs) {
    return std::min(limits.storage_blocks, limits.shader_outputs) - fault_blocks -
           static_cast<int64_t>(inputs);
}

int64_t free_render_targets(const gl::Limits& limits, int64_t buffers) {
    return std::min<int64_t>(limits.draw_buffers, limits.shader_outputs - fault_blocks - buffers);
}

PerCellLauncher::PerCellLauncher(State& state, const BoundPass& routine, const std::string& work,
                                 Fields outputs, Field* total)
    : state_(state), outputs_(std::move(outputs)), scattered_(routine.scattered) {
    const int threads = std::clamp(state.tuning.threads.value_or(default_threads), 1, 1024);
    KernelTemplate recipe{
        .body = state.packed ? "sketch/passes/cells.frag" : "sketch/passes/cells.comp",
        .slots = {{"WORK", work}, {"THREADS", std::to_string(threads)}},
        .total = total,
        .halo = routine.radius,
        .draws_outputs = state.packed};
    const auto layout = [threads, row_cells = routine.grid.row_cells()](const Slab& slab,
                                                                        Arguments&) {
        return ceil_div(slab.rows * row_cells, threads);
    };
    for (Fields& share : share_out(state, routine, inputs_of(routine, recipe).size(), outputs_)) {
        recipe.outputs = std::move(share);
        kernels_.emplace_back(state, routine, recipe, layout);
        recipe.muted = true;
    }
}

void PerCellLauncher::run(const Clock& clock, const Arguments& arguments) const {
    for (Field* field : scattered_) field->fill_draft();
    for (const SlabLauncher& kernel : kernels_) kernel.run(clock, arguments);
    state_.commit(outputs_);
    state_.commit(scattered_);
}

void PerCellLauncher::warm(const Arguments& arguments) const {
    for (const SlabLauncher& kernel : kernels_) kernel.warm(arguments);
    for (Field* field : scattered_) field->abandon_draft();
}

}  // namespace runnel
