#include "runnel/sketch/plan/kernel_plan.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/device_limits.hpp"

namespace runnel {
namespace {

/// Every kernel binds the record of device errors.
constexpr int error_blocks = 1;

int64_t min_window_rows(int64_t halo) {
    return std::max(4 * halo, 2 * halo + 1);
}

/// The rows that a window holds of the widest field that needs one, if any does.
std::optional<int64_t> window_rows(const FieldLayouts& fields) {
    std::optional<int64_t> rows;
    for (const FieldLayout& field : fields) {
        if (field.windowed()) rows = std::min(field.rows_per_window, rows.value_or(INT64_MAX));
    }
    return rows;
}

bool is_array(const FieldLayout& field) {
    return field.type.is_array;
}

/// The render targets that one draw has, of which an output takes one for each word.
int64_t free_render_targets(const gl::Limits& limits, const BoundPass& pass,
                            const FieldLayouts& outputs) {
    FieldLayouts arrays = pass.nearby;
    std::erase_if(arrays, std::not_fn(is_array));
    // Arrays and scattered fields stay in buffers, which count against the same limit as targets.
    const int64_t buffers = error_blocks + std::ssize(pass.scattered) + std::ssize(arrays) +
                            std::ranges::count_if(outputs, is_array);
    const int64_t room = std::min<int64_t>(limits.draw_buffers, limits.shader_outputs - buffers);
    require_one_block(arrays, pass, limits);
    if (!arrays.empty() && (buffers > limits.storage_blocks ||
                            (room < 4 && !std::ranges::all_of(outputs, is_array)))) {
        throw_input_error(
            pass.origin,
            "'{}' uses more arrays than this device can bind to a fragment shader; use auto",
            pass.name);
    }
    return room;
}

/// Divides the outputs among as few kernels as the device's bindings allow.
std::vector<FieldLayouts> divide_outputs(const gl::Limits& limits, const BoundPass& pass,
                                         size_t inputs, const FieldLayouts& outputs) {
    const int64_t max_inputs = pass.packed ? limits.samplers : free_storage_blocks(limits, 0) - 1;
    if (static_cast<int64_t>(inputs) > max_inputs) {
        throw_input_error(pass.origin,
                          "'{}' uses {} fields, and this device can bind {}; join scalar "
                          "fields into a vec4, or split the pass",
                          pass.name, inputs, max_inputs);
    }
    const int64_t room = pass.packed ? free_render_targets(limits, pass, outputs)
                                     : free_storage_blocks(limits, inputs + pass.scattered.size());
    std::vector<FieldLayouts> shares(1);
    int64_t used = 0;
    for (const FieldLayout& field : outputs) {
        const int64_t needed = !pass.packed ? 1 : is_array(field) ? 0 : field.type.words();
        if (used + needed > room) {
            shares.emplace_back();
            used = 0;
        }
        shares.back().push_back(field);
        used += needed;
    }
    // A second kernel would scatter again.
    if (!pass.scattered.empty() && (shares.size() > 1 || room < 0)) {
        throw_input_error(pass.origin,
                          "'{}' scatters, so it must run as one kernel, and this device cannot "
                          "bind all its fields to one; split the pass",
                          pass.name);
    }
    return shares;
}

}  // namespace

int KernelPlan::depth() const {
    const auto* fused = std::get_if<FusedForm>(&form);
    return fused != nullptr ? fused->depth : 1;
}

bool KernelPlan::draws_into(const FieldLayout& output) const {
    return output.packed && std::holds_alternative<CellsForm>(form);
}

Cost cost_per_cell(const BoundPass& pass, const KernelPlan& kernel) {
    // Loops are taken to visit the whole neighborhood. No radius bounds those of a raw pass.
    const double iterations =
        std::max(std::pow(2.0 * pass.radius + 1, pass.grid.rank), pass.is_raw() ? 256.0 : 1.0);
    Cost cost{pass.code.weight * (pass.code.has_loops ? iterations : 1) * kernel.depth()};
    for (const FieldLayouts* fields : {&kernel.inputs, &kernel.outputs}) {
        for (const FieldLayout& field : *fields)
            cost.bytes += static_cast<double>(field.type.bytes());
    }
    return cost;
}

int64_t max_cells_per_launch(const gl::Capabilities& device, const Cost& cell) {
    // Fewer cells would leave a GPU idle and take no less time. Shaders count them in an int.
    return std::clamp<int64_t>(max_units_per_launch(device, cell), 1 << 16, 1 << 30);
}

int64_t free_storage_blocks(const gl::Limits& limits, size_t inputs) {
    return std::min(limits.storage_blocks, limits.shader_outputs) - error_blocks -
           static_cast<int64_t>(inputs);
}

bool windows_hold(const FieldLayouts& fields, int64_t halo) {
    return window_rows(fields).value_or(INT64_MAX) >= min_window_rows(halo);
}

void plan_slabs(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel,
                int64_t cells_per_group) {
    const Grid& grid = pass.grid;
    if (grid.cells() == 0) return;
    const std::optional<int64_t> window = window_rows(kernel.inputs);
    if (window && *window < min_window_rows(kernel.halo)) {
        throw_input_error(pass.origin,
                          "'{}' needs {} slices along the first axis of {} in one storage block, "
                          "and this device's holds {}. Use smaller slices or a smaller radius{}",
                          pass.name, min_window_rows(kernel.halo), describe(grid.shape()), *window,
                          pass.uses_arrays() ? "" : ", or the fragment back end");
    }
    const Cost cell = cost_per_cell(pass, kernel);
    kernel.row_cost = cell * grid.row_cells();
    int64_t max_rows = std::max<int64_t>(1, max_cells_per_launch(device, cell) / grid.row_cells());
    if (window) max_rows = std::min(max_rows, *window - 2 * kernel.halo);
    const auto cut = [&](IndexRange rows, bool on_seam) {
        for (const IndexRange& slab : split_evenly(rows, max_rows)) {
            kernel.launches.push_back(
                {slab, on_seam, ceil_div(slab.count * grid.row_cells(), cells_per_group)});
        }
    };
    const int64_t seam_rows = window ? kernel.halo : 0;
    cut({0, seam_rows}, true);
    cut({grid.rows() - seam_rows, seam_rows}, true);
    cut({seam_rows, grid.rows() - 2 * seam_rows}, false);
}

void plan_draws(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel,
                int cells_per_fragment) {
    if (pass.grid.cells() == 0) return;
    const auto [width, height] = kernel.frame.value();
    const int64_t row_cells = int64_t{width} * cells_per_fragment;
    const Cost cell = cost_per_cell(pass, kernel);
    kernel.row_cost = cell * row_cells;
    const int64_t max_rows = std::max<int64_t>(1, max_cells_per_launch(device, cell) / row_cells);
    for (const IndexRange& rows : split_evenly({0, height}, max_rows))
        kernel.launches.push_back({rows});
}

std::vector<KernelPlan> plan_cell_kernels(const PlanInputs& inputs, const BoundPass& pass,
                                          const std::string& function, const FieldLayouts& read,
                                          const FieldLayouts& outputs) {
    const int threads = std::clamp(inputs.tuning.threads.value_or(default_cell_threads), 1, 1024);
    std::vector<KernelPlan> kernels;
    for (FieldLayouts& share : divide_outputs(inputs.device.limits, pass, read.size(), outputs)) {
        KernelPlan kernel{CellsForm{function, threads}, read, std::move(share), pass.radius};
        kernel.muted = !kernels.empty();
        if (pass.packed) {
            kernel.frame = packed_extent(pass.grid.cells());
            plan_draws(inputs.device, pass, kernel, 4);
        } else {
            plan_slabs(inputs.device, pass, kernel, threads);
        }
        kernels.push_back(std::move(kernel));
    }
    return kernels;
}

}  // namespace runnel
