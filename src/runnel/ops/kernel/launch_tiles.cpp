#include "runnel/ops/kernel/launch_tiles.hpp"

#include <algorithm>
#include <optional>

namespace runnel::launch_tiles {
namespace {

/// Enough result elements to fill a large GPU. Cutting the depth costs extra passes over the
/// result, so the other axes are cut first, down to this many elements.
constexpr int64_t elements_to_fill_a_gpu = int64_t{1} << 22;

Axis largest_of(const Axes& values) {
    return static_cast<Axis>(std::ranges::max_element(values) - values.begin());
}

std::optional<Axis> axis_past_window(const Device& device, const Operand& operand,
                                     const Axes& count) {
    if (operand.span(count) * size_of(operand.array.dtype()) <= device.engine().window_bytes())
        return {};
    Axes reach{};
    for (size_t axis = 0; axis < reach.size(); ++axis) {
        reach[axis] = (count[axis] - 1) * operand.stride[axis];
    }
    return largest_of(reach);
}

std::optional<Axis> axis_past_capacity(const Device& device, const Capacity& capacity,
                                       const Axes& count) {
    Axes tiles{};
    Axes rounded{};
    for (size_t axis = 0; axis < count.size(); ++axis) {
        tiles[axis] = ceil_div(count[axis], capacity.tile[axis]);
        rounded[axis] = tiles[axis] * capacity.tile[axis];
    }
    if (std::ranges::max(tiles) == 1) return {};
    const int64_t elements = elements_in(rounded);
    const int64_t largest_factor =
        rounded[batch] * std::max(rounded[row], rounded[column]) * rounded[depth];
    if (std::max(elements, largest_factor) > capacity.face) return largest_of(tiles);
    const int64_t volume = max_units_per_launch(device.engine().capabilities(), capacity.cost);
    if (elements <= volume / rounded[depth]) return {};
    if (elements > elements_to_fill_a_gpu) tiles[depth] = 0;
    return largest_of(tiles);
}

Axes box_size(const Device& device, const Axes& extent, const std::vector<Operand>& operands,
              const Capacity& capacity) {
    Axes count{};
    for (size_t axis = 0; axis < count.size(); ++axis) {
        count[axis] = std::min(extent[axis], capacity.longest[axis]);
    }
    const auto axis_to_halve = [&] {
        for (const Operand& operand : operands) {
            if (const auto axis = axis_past_window(device, operand, count)) return axis;
        }
        return axis_past_capacity(device, capacity, count);
    };
    while (const auto axis = axis_to_halve()) {
        const int64_t half = ceil_div(count[*axis], 2);
        const int64_t tile = capacity.tile[*axis];
        count[*axis] = count[*axis] > tile ? round_up(half, tile) : half;
    }
    return count;
}

/// Moves `first` to the next box, like an odometer. Returns false after the last box.
bool advance(Axes& first, const Axes& size, const Axes& extent) {
    for (const Axis axis : {depth, column, row, batch}) {
        first[axis] += size[axis];
        if (first[axis] < extent[axis]) return true;
        first[axis] = 0;
    }
    return false;
}

}  // namespace

int64_t Operand::first_element(const Box& box) const {
    int64_t first = offset;
    for (size_t axis = 0; axis < stride.size(); ++axis) first += box.first[axis] * stride[axis];
    return first;
}

int64_t Operand::span(const Axes& count) const {
    int64_t last = 0;
    for (size_t axis = 0; axis < stride.size(); ++axis) last += (count[axis] - 1) * stride[axis];
    return last + 1;
}

ArrayUse Operand::read_by(const Box& box) const {
    return reads(array).window(first_element(box), span(box.count));
}

ArrayUse Operand::written_by(const Box& box) const {
    return writes(array).window(first_element(box), span(box.count));
}

Axes Operand::strides_in(const Box& box) const {
    Axes used = stride;
    for (size_t axis = 0; axis < used.size(); ++axis) {
        if (box.count[axis] == 1) used[axis] = 0;
    }
    return used;
}

Axes longest_grid(const Device& device, const Axes& tile) {
    const int64_t groups = device.engine().limits().groups;
    return {groups, groups * tile[row], groups * tile[column], unlimited};
}

std::array<int64_t, 3> grid_of(const Box& box, const Axes& tile) {
    return {ceil_div(box.count[column], tile[column]), ceil_div(box.count[row], tile[row]),
            box.count[batch]};
}

int64_t elements_in(const Axes& count) {
    return count[batch] * count[row] * count[column];
}

void for_each(Device& device, const Axes& extent, const std::vector<Operand>& operands,
              const Capacity& capacity, const std::function<void(const Box&)>& launch) {
    if (std::ranges::min(extent) == 0) return;
    const Axes size = box_size(device, extent, operands, capacity);
    Box box{};
    while (true) {
        for (size_t axis = 0; axis < size.size(); ++axis) {
            box.count[axis] = std::min(size[axis], extent[axis] - box.first[axis]);
        }
        launch(box);
        if (!advance(box.first, size, extent)) break;
        device.engine().flush();
    }
    // Too few elements leave part of the device idle, and take as long as this many.
    constexpr int64_t min_elements = int64_t{1} << 16;
    device.engine().pace(capacity.cost * std::max(elements_in(box.count), min_elements) *
                         box.count[depth]);
}

}  // namespace runnel::launch_tiles
