#include "runnel/ops/linalg/transpose.hpp"

#include <algorithm>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/kernel/launch_tiles.hpp"

namespace runnel {
namespace {

using namespace launch_tiles;

constexpr int64_t transpose_threads = 256;
constexpr int64_t tile_side = 32;
/// At worst, moving an element touches a whole cache line.
constexpr Cost element_cost{.bytes = 64};

/// The batched 2-D transposes that make up the whole. Each brings one more axis from the back to
/// its place.
std::vector<Axes> swaps_for(const Shape& shape, bool batched) {
    if (element_count(shape) == 0) return {};
    const auto product = [&](size_t first, size_t last) {
        int64_t length = 1;
        for (size_t axis = first; axis < last; ++axis) length *= shape[axis];
        return length;
    };
    const size_t axes = shape.size();
    std::vector<Axes> swaps;
    if (batched) {
        swaps.push_back({product(0, axes - 2), shape[axes - 2], shape[axes - 1], 1});
    } else {
        for (size_t left = axes; left > 1; --left) {
            swaps.push_back({product(left, axes), product(0, left - 1), shape[left - 1], 1});
        }
    }
    std::erase_if(swaps, [](const Axes& swap) { return swap[row] == 1 || swap[column] == 1; });
    return swaps;
}

TransposeForm choose_form(const Device& device, const std::vector<Axes>& swaps,
                          const TransposeOptions& options) {
    if (options.form) return *options.form;
    if (options.backend == Backend::fragment) return TransposeForm::fragment;
    const bool fills_tiles = std::ranges::all_of(
        swaps, [](const Axes& swap) { return std::min(swap[row], swap[column]) >= tile_side / 2; });
    const bool tiles_pay = fills_tiles && !device.engine().capabilities().software;
    return options.backend == Backend::automatic && tiles_pay ? TransposeForm::tiled
                                                              : TransposeForm::compute;
}

Array swap_by_drawing(Device& device, const Array& array, const Axes& extent) {
    const int64_t limit =
        largest_packed_bytes(device.engine().capabilities(), size_of(array.dtype()));
    if (array.bytes() > limit) {
        throw_input_error(
            "transpose: the fragment back end needs the array's {} in one texture, which holds "
            "at most {}; use auto or compute",
            describe_bytes(array.bytes()), describe_bytes(limit));
    }
    const Array from = pack(device, array);
    Array to = device.engine().allocate_packed(array.dtype(), array.shape());
    const gl::Texture& target = texture_of(to);
    const Kernel kernel = device.engine().kernel("ops/linalg/transpose.frag",
                                                 {{"LAYERS", std::to_string(target.layers())}});
    draw_in_bands(device.engine(), kernel, {to}, {target.width(), target.height()},
                  {{"from", reads(from)}, {"extent", extent}, {"width", target.width()}},
                  element_cost * 4);
    return to;
}

Array swap_in_buffers(Device& device, const Array& array, const Axes& extent, bool tiled) {
    const int64_t matrix = extent[row] * extent[column];
    const int64_t words = size_of(array.dtype()) / 4;
    const Operand from{unpack(device, array), {matrix, extent[column], 1, 0}};
    const Operand to{device.engine().allocate_pooled(array.dtype(), array.shape()),
                     {matrix, 1, extent[row], 0}};
    const Kernel kernel = device.engine().kernel(
        tiled ? "ops/linalg/transpose_tiled.comp" : "ops/linalg/transpose_compute.comp",
        {{"ELEMENT", words == 1 ? "uint" : format_text("uvec{}", words)},
         {"THREADS", std::to_string(transpose_threads)},
         {"TILE", std::to_string(tile_side)}});
    Capacity capacity{.cost = element_cost};
    if (tiled) {
        capacity.tile = {1, tile_side, tile_side, 1};
        capacity.longest = longest_grid(device, capacity.tile);
    }
    for_each(device, extent, {from, to}, capacity, [&](const Box& box) {
        const Arguments arguments{{"extent", box.count},
                                  {"from", from.read_by(box).as_words()},
                                  {"from_stride", from.strides_in(box)},
                                  {"to", to.written_by(box).as_words()},
                                  {"to_stride", to.strides_in(box)}};
        if (tiled) return kernel.dispatch(grid_of(box, capacity.tile), arguments);
        kernel.dispatch_linear(ceil_div(elements_in(box.count), transpose_threads), arguments);
    });
    return to.array;
}

/// Elements that share words are moved by an expression, which packs them.
TransposeResult transpose_narrow(Device& device, const Array& array, bool batched,
                                 TransposeForm form) {
    std::vector<int> axes = reversed_axes(array.shape().size());
    if (batched) {
        std::ranges::reverse(axes);
        std::iter_swap(axes.end() - 1, axes.end() - 2);
    }
    const Expr moved = Expr(array).transposed(axes);
    if (form != TransposeForm::fragment) return {evaluate(device, moved), TransposeForm::compute};
    return {evaluate(device, moved, Backend::fragment), form};
}

}  // namespace

std::string_view name_of(TransposeForm form) {
    constexpr std::array names{"fragment", "compute", "tiled"};
    return names.at(static_cast<size_t>(form));
}

TransposeResult transpose(Device& device, const Array& array, const TransposeOptions& options) {
    Shape shape = array.shape();
    if (options.batched && shape.size() < 2) {
        throw_input_error("transpose: batched needs at least two axes, and the array has {}",
                          shape.size());
    }
    const std::vector<Axes> swaps = swaps_for(shape, options.batched);
    const TransposeForm form = choose_form(device, swaps, options);
    if (size_of(array.dtype()) < 4) return transpose_narrow(device, array, options.batched, form);

    Array result = array;
    for (const Axes& extent : swaps) {
        result = form == TransposeForm::fragment
                     ? swap_by_drawing(device, result, extent)
                     : swap_in_buffers(device, result, extent, form == TransposeForm::tiled);
    }
    result = unpack(device, result);
    if (result.shares_memory_with(array)) result = copy_of(device, array);
    std::reverse(options.batched ? shape.end() - 2 : shape.begin(), shape.end());
    return {result.reshaped(shape), form};
}

}  // namespace runnel
