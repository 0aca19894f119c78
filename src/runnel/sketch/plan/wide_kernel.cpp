#include "runnel/sketch/plan/wide_kernel.hpp"

#include <algorithm>
#include <bit>

namespace runnel {
namespace {

constexpr std::array tile_lines{32, 16, 8};
/// On a smaller grid, groups this large would leave most of a GPU idle.
constexpr int64_t min_tiled_cells = int64_t{1} << 17;
/// The code must read a tile's cell this often, on average, to repay copying it.
constexpr int64_t min_reads_per_copy = 8;

/// The form with the tallest tiles that fit, up to the lines that tuning asks for.
std::optional<WideForm> possible_tiles(const PlanInputs& inputs, const BoundPass& pass) {
    // A second try at a cell must have no effect but its result.
    if (pass.grid.rank != 2 || pass.debug || pass.uses_arrays() || !pass.scattered.empty()) {
        return std::nullopt;
    }
    WideForm form;
    int64_t cell_bytes = 0;
    for (const FieldLayout& field : pass.nearby) {
        if (reach_of(pass, field) == Reach{}) continue;
        form.tiled.insert(field.name);
        // An array of vectors of three has the stride of four.
        cell_bytes += static_cast<int64_t>(std::bit_ceil<uint64_t>(field.type.bytes()));
    }
    // A larger group leaves each thread fewer registers.
    const int most =
        inputs.tuning.lines.value_or(inputs.device.scaled_registers(tile_lines.front()));
    const auto* lines = std::ranges::find_if(tile_lines, [&](int count) {
        return count <= most && WideForm{count}.tile_cells(pass.radius) * cell_bytes <=
                                    inputs.device.limits.shared_bytes;
    });
    if (form.tiled.empty() || lines == tile_lines.end()) return std::nullopt;
    form.lines = *lines;
    return form;
}

bool gains_from_tiles(const PlanInputs& inputs, const BoundPass& pass, const WideForm& form) {
    const gl::Capabilities& device = inputs.device;
    const CodeSize& size = pass.code.size;
    const int64_t copies = std::ssize(form.tiled) * form.tile_cells(pass.radius);
    return (device.strict || (!device.software && pass.own_cells() * pass.scope.members >=
                                                      device.scaled(min_tiled_cells))) &&
           size.reads > 0 &&
           (size.has_open_loops ||
            int64_t{size.reads} * form.lines * WideForm::lanes >= min_reads_per_copy * copies);
}

void use_tiles(const gl::Capabilities& device, const BoundPass& pass, const WideForm& form,
               KernelPlan& kernel) {
    kernel.form = form;
    kernel.launches.clear();
    plan_slabs(device, pass, kernel, 1);
    for (KernelLaunch& launch : kernel.launches) {
        launch.groups =
            ceil_div(pass.grid.size[0], WideForm::lanes) * ceil_div(launch.count, form.lines);
    }
}

}  // namespace

void plan_wide_kernels(const PlanInputs& inputs, PassPlan& plan) {
    const BoundPass& pass = plan.bound;
    const auto reads_from_memory = [](const KernelPlan& kernel) {
        return std::holds_alternative<CellsForm>(kernel.form);
    };
    if (pass.packed || inputs.split.draws || !std::ranges::all_of(plan.kernels, reads_from_memory))
        return;
    const std::optional<WideForm> form = possible_tiles(inputs, pass);
    if (!form) return;
    const bool is_used = inputs.tuning.lines || gains_from_tiles(inputs, pass, *form);
    if (is_used || pass.radius > 1)
        plan.knobs.push_back(knob_except("lines", {0, 8, 16, 32}, is_used ? form->lines : 0));
    if (!is_used) return;
    for (KernelPlan& kernel : plan.kernels) use_tiles(inputs.device, pass, *form, kernel);
}

}  // namespace runnel
