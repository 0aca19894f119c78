#include "runnel/sketch/plan/raw_kernel.hpp"

#include <algorithm>
#include <utility>

#include "runnel/sketch/shadertoy/channel_media.hpp"

namespace runnel {
namespace {

void require_bindings(const gl::Limits& limits, const BoundPass& pass) {
    FieldLayouts buffers = pass.read();
    const size_t inputs = buffers.size();
    std::erase_if(buffers, std::mem_fn(&FieldLayout::packed));
    require_one_block(pass.written, pass, limits);
    require_one_block(buffers, pass, limits);
    const size_t changed = pass.written.size() + pass.scattered.size();
    if (free_storage_blocks(limits, buffers.size() + changed) < 0 ||
        std::cmp_greater(inputs, limits.samplers)) {
        throw_input_error(pass.origin,
                          "'{}' reads {} fields and changes {}, and this device can bind {} in "
                          "all; join scalar fields into a vec4, or split the pass",
                          pass.name, inputs, changed, free_storage_blocks(limits, 0));
    }
}

TextureExtent extent_of_channel(const PlanInputs& inputs, const Channel& channel) {
    // With both, the media stands in until the field is given a picture.
    if (channel.media && (channel.field.empty() || inputs.field(channel.field).grid.cells() == 0))
        return channel.media->extent;
    if (channel.field.empty()) return {};
    const auto side = [size = inputs.field(channel.field).grid.size](size_t axis) {
        return static_cast<int>(std::min<int64_t>(size.at(axis), INT32_MAX));
    };
    return channel.is_cube ? TextureExtent{TextureShape::cube, side(0), side(0)}
                           : TextureExtent{TextureShape::flat, side(0), side(1)};
}

RawForm shadertoy_form(const PlanInputs& inputs, const ShadertoyPassSpec& spec,
                       const BoundPass& pass) {
    const gl::Limits& limits = inputs.device.limits;
    RawForm form{.is_image = spec.is_image, .is_cube = spec.is_cube};
    for (size_t index = 0; index < spec.channels.size(); ++index) {
        const Channel& channel = spec.channels[index];
        const TextureExtent& extent = form.channels[index] = extent_of_channel(inputs, channel);
        if (!pass.code.names.contains(format_text("iChannel{}", index))) continue;
        if (!channel.field.empty()) require_one_block({inputs.field(channel.field)}, pass, limits);
        if (std::max(extent.width, extent.height) > limits.texture_size) {
            throw_input_error("iChannel{} is {}x{}, and a texture's sides are at most {}", index,
                              extent.width, extent.height, limits.texture_size);
        }
    }
    return form;
}

}  // namespace

KernelPlan plan_raw_kernel(const PlanInputs& inputs, const PassSpec& spec, const BoundPass& pass) {
    const gl::Limits& limits = inputs.device.limits;
    const Grid& grid = pass.grid;
    const bool drawn = pass.kind != PassKind::compute;
    if (drawn && (grid.rank > 2 || std::ranges::max(grid.size) > limits.texture_size)) {
        throw_input_error(pass.origin,
                          "a fragment pass runs over 1 or 2 axes of at most {} cells, not {}",
                          limits.texture_size, describe(grid.shape()));
    }
    require_bindings(limits, pass);
    const auto* shadertoy = spec.as<ShadertoyPassSpec>();
    KernelPlan kernel{shadertoy != nullptr ? shadertoy_form(inputs, *shadertoy, pass) : RawForm{},
                      pass.read(), pass.written};
    if (drawn) {
        kernel.frame = {static_cast<int>(grid.size[0]), static_cast<int>(grid.size[1])};
        plan_draws(inputs.device, pass, kernel, 1);
    }
    return kernel;
}

std::vector<RawDispatch> plan_raw_dispatches(const gl::Capabilities& device, const Grid& grid,
                                             const Cost& cell,
                                             const std::array<int, 3>& group_size) {
    if (grid.cells() == 0) return {};
    int64_t budget =
        max_cells_per_launch(device, cell) / group_size[0] / group_size[1] / group_size[2];
    std::vector<RawDispatch> dispatches(1);
    for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t groups = ceil_div(grid.size[axis], group_size[axis]);
        const int64_t max_groups = std::min({groups, device.limits.groups, budget});
        budget /= max_groups;
        const std::vector<RawDispatch> so_far = std::exchange(dispatches, {});
        for (const IndexRange& range : split_evenly({0, groups}, max_groups)) {
            for (RawDispatch dispatch : so_far) {
                dispatch.first_group[axis] = range.first;
                dispatch.groups[axis] = range.count;
                dispatch.count *= range.count * group_size[axis];
                dispatches.push_back(dispatch);
            }
        }
    }
    return dispatches;
}

}  // namespace runnel
