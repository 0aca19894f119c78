#include "runnel/sketch/plan/kernel_plan.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/device_limits.hpp"

namespace runnel {
namespace {

/// Every kernel binds the record of device errors.
constexpr int error_blocks = 1;
/// A frame with a fragment for each of so many cells fits any device.
constexpr int64_t max_drawn_cells = int64_t{1} << 27;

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

/// The windowed inputs that the kernel may read outside the rows of its launch.
FieldLayouts fields_with_seams(const BoundPass& pass, const KernelPlan& kernel,
                               int64_t block_rows) {
    FieldLayouts fields = kernel.inputs;
    std::erase_if(fields, [&](const FieldLayout& field) {
        // A streamed field's edges are gone by the time that their launches run.
        const bool reads_beyond = std::holds_alternative<FusedForm>(kernel.form) ||
                                  kernel.streamed.contains(field.name) ||
                                  !reads_own_cell_only(pass, field.name);
        return !field.windowed() || !((kernel.halo > 0 && reads_beyond) || block_rows > 1);
    });
    return fields;
}

/// Whether the field is in a storage buffer, as arrays and half fields are on every back end.
bool is_in_buffer(const FieldLayout& field) {
    return !field.packed;
}

/// The render targets that one draw has, of which an output takes one for each word.
int64_t free_render_targets(const gl::Limits& limits, const BoundPass& pass,
                            const FieldLayouts& outputs) {
    FieldLayouts unpacked = pass.read();
    std::erase_if(unpacked, std::not_fn(is_in_buffer));
    // Those and scattered fields stay in buffers, which count against the same limit as targets.
    const int64_t buffers = error_blocks + std::ssize(pass.scattered) + std::ssize(unpacked) +
                            std::ranges::count_if(outputs, is_in_buffer);
    const int64_t room = std::min<int64_t>(limits.draw_buffers, limits.shader_outputs - buffers);
    std::ranges::copy_if(outputs, std::back_inserter(unpacked), is_in_buffer);
    require_one_block(unpacked, pass, limits);
    if (!unpacked.empty() && (buffers > limits.storage_blocks ||
                              (room < 4 && !std::ranges::all_of(outputs, is_in_buffer)))) {
        throw_input_error(pass.origin,
                          "'{}' uses more arrays and half fields than this device can bind to a "
                          "fragment shader; use auto",
                          pass.name);
    }
    return room;
}

/// Divides the outputs among as few kernels as the device's bindings allow.
std::vector<FieldLayouts> divide_outputs(const gl::Limits& limits, const BoundPass& pass,
                                         size_t inputs, const FieldLayouts& outputs) {
    const int64_t tables = pass.reads_remote_cells() ? 1 : 0;
    const int64_t max_inputs =
        pass.packed ? limits.samplers : free_storage_blocks(limits, 0) - 1 - tables;
    if (static_cast<int64_t>(inputs) > max_inputs) {
        throw_input_error(pass.origin,
                          "'{}' uses {} fields, and this device can bind {}; join scalar "
                          "fields into a vec4, or split the pass",
                          pass.name, inputs, max_inputs);
    }
    const int64_t room = pass.packed
                             ? free_render_targets(limits, pass, outputs)
                             : free_storage_blocks(limits, inputs + pass.scattered.size()) - tables;
    std::vector<FieldLayouts> shares(1);
    int64_t used = 0;
    for (const FieldLayout& field : outputs) {
        const int64_t needed = !pass.packed ? 1 : is_in_buffer(field) ? 0 : field.type.words();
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

int KernelPlan::slots() const {
    return std::visit(
        [](const auto& held) {
            if constexpr (requires { held.slots; }) return held.slots;
            return 1;
        },
        form);
}

FieldLayouts KernelPlan::stored() const {
    FieldLayouts all = outputs;
    add_fields(all, taps);
    return all;
}

bool KernelPlan::writes_slabs() const {
    return !frame && !std::holds_alternative<RawForm>(form) &&
           !std::holds_alternative<NeighborSumsForm>(form);
}

bool KernelPlan::draws_slabs() const {
    const auto* cells = std::get_if<CellsForm>(&form);
    return cells != nullptr && cells->is_drawn;
}

int cell_threads(const PlanInputs& inputs) {
    return std::clamp(inputs.tuning.threads.value_or(256), 1, 1024);
}

bool KernelPlan::draws_into(const FieldLayout& output) const {
    return output.packed && std::holds_alternative<CellsForm>(form);
}

Cost cost_per_cell(const BoundPass& pass, const KernelPlan& kernel) {
    // Open loops are taken to visit the whole neighborhood. No radius bounds those of a raw pass.
    const double iterations =
        std::max(std::pow(2.0 * pass.radius + 1, pass.grid.rank), pass.is_raw() ? 256.0 : 1.0);
    const CodeSize& size = pass.code.size;
    Cost cost{size.weight * (size.has_open_loops ? iterations : 1) * kernel.depth()};
    cost.tiled = std::holds_alternative<WideForm>(kernel.form);
    for (const FieldLayouts* fields : {&kernel.inputs, &kernel.outputs, &kernel.taps}) {
        for (const FieldLayout& field : *fields)
            cost.bytes += static_cast<double>(field.cell_bytes());
    }
    return cost.emulating(pass.emulates_doubles);
}

int64_t max_cells_per_launch(const gl::Capabilities& device, const Cost& cell) {
    // Fewer cells would leave a GPU idle and take no less time. Shaders count them in an int.
    return std::clamp<int64_t>(max_units_per_launch(device, cell), device.scaled(1 << 16), 1 << 30);
}

int64_t free_storage_blocks(const gl::Limits& limits, size_t inputs) {
    return std::min(limits.storage_blocks, limits.shader_outputs) - error_blocks -
           static_cast<int64_t>(inputs);
}

bool windows_hold(const FieldLayouts& fields, int64_t halo) {
    return window_rows(fields).value_or(INT64_MAX) >= min_window_rows(halo);
}

int64_t ReduceForm::block_rows(const Grid& grid) {
    return std::max<int64_t>(
        1, int64_t{threads} * cells_per_thread / std::max<int64_t>(1, grid.row_cells()));
}

int64_t ReduceForm::groups_per_block(const Grid& grid) {
    return std::max<int64_t>(1, ceil_div(grid.row_cells(), int64_t{threads} * cells_per_thread));
}

void plan_slabs(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel,
                int64_t cells_per_group, int64_t block_rows) {
    const Grid& grid = pass.grid;
    if (grid.cells() == 0) return;
    FieldLayouts fields = kernel.inputs;
    add_fields(fields, kernel.stored());
    const std::optional<int64_t> window = window_rows(fields);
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
    if (kernel.draws_slabs())
        max_rows = std::clamp<int64_t>(max_drawn_cells / grid.row_cells(), 1, max_rows);
    const auto cut = [&](IndexRange rows, std::optional<int64_t> seam_row) {
        for (const IndexRange& blocks : split_evenly({0, ceil_div(rows.count, block_rows)},
                                                     std::max<int64_t>(1, max_rows / block_rows))) {
            const int64_t skipped = blocks.first * block_rows;
            const int64_t count = std::min(blocks.count * block_rows, rows.count - skipped);
            kernel.launches.push_back({{rows.first + skipped, count},
                                       seam_row ? std::optional(*seam_row + skipped) : std::nullopt,
                                       ceil_div(count * grid.row_cells(), cells_per_group)});
        }
    };
    kernel.seams =
        plan_halo(pass, fields_with_seams(pass, kernel, block_rows), kernel.halo, block_rows);
    cut(kernel.seams.inner, {});
    for (const EdgeRows& edge : kernel.seams.edges) cut(edge.rows, edge.seam_row);
    std::ranges::sort(kernel.launches, {}, &KernelLaunch::first);
}

void plan_cell_slabs(const gl::Capabilities& device, const BoundPass& pass, KernelPlan& kernel) {
    const auto& form = std::get<CellsForm>(kernel.form);
    kernel.launches.clear();
    plan_slabs(device, pass, kernel, int64_t{form.threads} * form.slots);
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
    // A thread that had half of a word would have to store it by atomics.
    const bool pairs_cells = !pass.packed && !inputs.split.draws && !pass.debug &&
                             pass.grid.rank > 1 && pass.grid.size[0] % 2 == 0 &&
                             !(pass.may_lose_loops && pass.code.size.has_open_loops) &&
                             std::ranges::any_of(outputs, &FieldLayout::half);
    const CellsForm form{function, cell_threads(inputs), pairs_cells ? 2 : 1, inputs.split.draws};
    std::vector<KernelPlan> kernels;
    for (FieldLayouts& share : divide_outputs(inputs.device.limits, pass, read.size(), outputs)) {
        KernelPlan kernel{form, read, std::move(share), pass.radius};
        kernel.muted = !kernels.empty();
        if (pass.packed) {
            kernel.frame = packed_extent(pass.grid.cells());
            plan_draws(inputs.device, pass, kernel, 4);
        } else {
            plan_cell_slabs(inputs.device, pass, kernel);
        }
        kernels.push_back(std::move(kernel));
    }
    return kernels;
}

}  // namespace runnel
