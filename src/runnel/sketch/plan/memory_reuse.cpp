#include "runnel/sketch/plan/memory_reuse.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// With several kernels, each needs all the old values. Padding in a frame reads other cells, and
/// debugging undoes steps. A pass that finds a remote cell missing runs again.
bool is_one_dispatch(const PassPlan& plan) {
    return plan.kernels.size() == 1 && !plan.bound.packed && !plan.bound.debug &&
           !plan.bound.reads_remote_cells();
}

}  // namespace

FieldLayouts drop_needless_traffic(PassPlan& plan) {
    BoundPass& pass = plan.bound;
    FieldLayouts outputs = pass.written;
    if (pass.debug) return outputs;
    const FieldResults& results = pass.code.results;
    std::erase_if(outputs, [&](const FieldLayout& field) {
        const auto copy = results.copies.find(field.name);
        const FieldLayout* source =
            copy == results.copies.end() ? nullptr : find_named(pass.nearby, copy->second);
        if (source == nullptr || !source->lies_like(field)) return false;
        plan.shared.emplace_back(field, *source);
        return true;
    });
    std::erase_if(pass.nearby, [&](const FieldLayout& field) {
        return results.overwritten.contains(field.name) && !pass.code.offsets.contains(field.name);
    });
    return outputs;
}

void plan_overwrites(PassPlan& plan) {
    if (!is_one_dispatch(plan)) return;
    KernelPlan& kernel = plan.kernels.front();
    FieldLayouts free = plan.bound.written;
    std::erase_if(free, [&](const FieldLayout& field) {
        return !reads_own_cell_only(plan.bound, field.name) ||
               std::ranges::any_of(
                   plan.shared, [&](const auto& copy) { return copy.second.name == field.name; });
    });
    const auto take = [&](const FieldLayout& output, const auto& suits) {
        const auto donor = std::ranges::find_if(free, suits);
        if (donor == free.end() || kernel.overwrites.contains(output.name)) return;
        kernel.overwrites.emplace(output.name, *donor);
        free.erase(donor);
    };
    for (const FieldLayout& output : kernel.outputs)
        take(output, [&](const FieldLayout& field) { return field.name == output.name; });
    for (const FieldLayout& output : kernel.outputs)
        take(output, [&](const FieldLayout& field) { return field.lies_like(output); });
}

void plan_streaming(const gl::Capabilities& device, PassPlan& plan) {
    if (!is_one_dispatch(plan)) return;
    KernelPlan& kernel = plan.kernels.front();
    for (FieldLayout& input : kernel.inputs) {
        if (input.slack_rows == 0 || input.slack_rows < 3 * kernel.halo ||
            find_named(kernel.outputs, input.name) == nullptr ||
            kernel.overwrites.contains(input.name) || (input.half && input.has_odd_items())) {
            continue;
        }
        // A slab moves by the slack, and must then be clear of the rows that it reads.
        input.fits_one_block = false;
        input.rows_per_window = std::min(input.rows_per_window, input.slack_rows + kernel.halo);
        kernel.streamed.insert(input.name);
    }
    if (!kernel.streamed.empty()) plan_cell_slabs(device, plan.bound, kernel);
}

}  // namespace runnel
