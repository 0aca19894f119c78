#include "runnel/ops/expr/expression_kernel.hpp"

#include <algorithm>
#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/fused_code.hpp"

namespace runnel {
namespace {

using Views = std::vector<View>;

Views views_of(const FusedCode& code, const Shape& shape) {
    Views views;
    views.reserve(code.reads().size() + 1);
    for (const FusedCode::Read& read : code.reads())
        views.push_back(read.view.shape == shape ? read.view : read.view.broadcast_to(shape));
    return views;
}

void gather_whole_arrays(ArrayKernel& kernel, const FusedCode& code) {
    for (size_t index = 0; index < code.arrays().size(); ++index)
        kernel.gather(FusedCode::array_name(index), code.arrays()[index]);
}

Views narrowed_views(Views views, size_t axis, int64_t first, int64_t count) {
    for (View& view : views) view = view.narrowed(axis, first, count);
    return views;
}

/// Runs the kernel of one assignment. The last of its views is the target's.
class Assignment {
public:
    Assignment(Device& device, const FusedCode& code, const Array& target)
        : device_(device), code_(code), target_(target) {}

    void run(View target_view) const {
        Engine& engine = device_.engine();
        std::string key = code_.launch_key(target_, target_view);
        if (const auto cost = engine.launch_cache().repeat(key, code_.arrays(), target_))
            return engine.pace(*cost);
        Views views = views_of(code_, target_view.shape);
        views.push_back(std::move(target_view));
        follow_target_order(views);
        if (const std::optional<size_t> axis = axis_to_tile(views))
            return run_in_tiles(views, *axis);
        launch(std::move(views), std::move(key));
    }

private:
    /// The width of the tiles in which a transposed view is walked.
    static constexpr int64_t tile_width = 32;

    /// Transposes all views alike, so that neighboring threads store neighboring elements.
    static void follow_target_order(Views& views) {
        const View& target = views.back();
        if (target.is_dense()) return;
        std::vector<int> axes(target.shape.size());
        std::iota(axes.begin(), axes.end(), 0);
        std::ranges::stable_sort(axes, std::greater(),
                                 [&](int axis) { return std::abs(target.strides[axis]); });
        for (View& view : views) view = view.transposed(axes);
    }

    /// The axis along which a large view is contiguous, if that is not the last.
    static std::optional<size_t> axis_to_tile(const Views& views) {
        constexpr int64_t min_size = int64_t{1} << 18;
        const Shape& shape = views.back().shape;
        if (views.back().size() < min_size || shape.back() < 2 * tile_width) return std::nullopt;
        for (const View& view : views) {
            if (std::abs(view.strides.back()) < tile_width) continue;
            for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
                if (std::abs(view.strides[axis]) == 1 && shape[axis] >= tile_width) return axis;
            }
        }
        return std::nullopt;
    }

    /// Walks down `axis` in strips of the last axis, so that a group uses all of each cache line
    /// that it loads. The columns past the last whole strip take a launch of their own.
    void run_in_tiles(const Views& views, size_t axis) const {
        const size_t last = views.back().shape.size() - 1;
        const int64_t length = views.back().shape[last];
        const int64_t covered = length / tile_width * tile_width;
        Views tiled = views;
        for (View& view : tiled) {
            const int64_t stride = view.strides[last];
            view.shape[last] = length / tile_width;
            view.strides[last] *= tile_width;
            std::swap(view.shape[axis], view.shape[last]);
            std::swap(view.strides[axis], view.strides[last]);
            view.shape.push_back(tile_width);
            view.strides.push_back(stride);
        }
        launch(std::move(tiled));
        if (covered < length) launch(narrowed_views(views, last, covered, length - covered));
    }

    const Array* array_of(size_t view) const {
        if (view == code_.reads().size()) return &target_;
        const int index = code_.reads()[view].array;
        return index < 0 ? nullptr : &code_.arrays()[index];
    }

    /// Halves the work along the axis on which this view reaches furthest.
    void launch_halves(const Views& views, const View& view) const {
        size_t axis = 0;
        const auto reach = [&](size_t at) {
            return std::abs(view.strides[at]) * (view.shape[at] - 1);
        };
        for (size_t other = 1; other < view.shape.size(); ++other) {
            if (reach(other) > reach(axis)) axis = other;
        }
        const int64_t half = view.shape[axis] / 2;
        launch(narrowed_views(views, axis, 0, half));
        launch(narrowed_views(views, axis, half, view.shape[axis] - half));
    }

    /// Of an array that exceeds a storage block, only the part that a view reaches is bound. A
    /// launch that does the whole assignment may be kept under `key`.
    void launch(Views views, std::string key = {}) const {
        std::map<const Array*, IndexRange> parts;
        for (size_t index = 0; index < views.size(); ++index) {
            const Array* array = array_of(index);
            if (array == nullptr || !exceeds_block(device_, *array)) continue;
            const View& view = views[index];
            const IndexRange part =
                bindable_part({view.lowest(), view.highest() - view.lowest() + 1});
            if (part.count * size_of(array->dtype()) > device_.engine().window_bytes())
                return launch_halves(views, view);
            parts[array] = part;
        }
        const auto part_of = [&](const Array& array) {
            return parts.contains(&array) ? parts[&array] : IndexRange{0, array.size()};
        };
        for (size_t index = 0; index < views.size(); ++index) {
            if (const Array* array = array_of(index)) views[index].offset -= part_of(*array).first;
        }
        ArrayKernel kernel(device_, "ops/expr/assign.glsl");
        for (size_t index = 0; index < code_.arrays().size(); ++index) {
            const Array& array = code_.arrays()[index];
            kernel.gather(FusedCode::array_name(index), array, part_of(array));
        }
        code_.add_to(kernel, "x", views.back().shape, views);
        kernel.keep_launch(std::move(key));
        kernel.update("result", target_, part_of(target_)).store(views.back().size(), code_.work());
    }

    Device& device_;
    const FusedCode& code_;
    const Array& target_;
};

Array draw_expression(Device& device, const FusedCode& code, const Expr& expression) {
    ArrayKernel kernel(device, "ops/expr/assign.glsl");
    gather_whole_arrays(kernel, code);
    code.add_to(kernel, "x", expression.shape(), views_of(code, expression.shape()));
    return unpack(device, kernel.each(expression.dtype(), expression.shape(), code.work(),
                                      Backend::fragment));
}

Array run_into_new_array(Device& device, const FusedCode& code, const Expr& expression) {
    Array result = device.engine().allocate_pooled(expression.dtype(), expression.shape());
    Assignment(device, code, result).run(View::dense(result.shape()));
    return result;
}

void require_broadcasts(const Expr& value, const Shape& shape) {
    if (value.shape() != shape) View::dense(value.shape()).broadcast_to(shape);
}

}  // namespace

Array evaluate(Device& device, const Expr& expression, Backend backend) {
    if (element_count(expression.shape()) == 0)
        return device.engine().allocate_pooled(expression.dtype(), expression.shape());
    const auto code = FusedCode::fitted(device, expression.node(), 1, backend);
    return backend == Backend::fragment ? draw_expression(device, *code, expression)
                                        : run_into_new_array(device, *code, expression);
}

Array as_dtype(Device& device, const Array& array, DType dtype) {
    return array.dtype() == dtype ? array : evaluate(device, cast(array, dtype));
}

void compute_in_place(Device& device, const Node& node) {
    if (node->is_array()) return;
    Array array = evaluate(device, Expr(node));
    *node = {.opcode = ExprNode::Opcode::array,
             .dtype = node->dtype,
             .shape = std::move(node->shape),
             .array = std::move(array)};
}

std::optional<Array> assign_or_evaluate(Device& device, const StridedArray& target,
                                        const Expr& value) {
    require_broadcasts(value, target.view.shape);
    const Expr typed = cast(value, target.array.dtype());
    if (target.view.size() == 0) return std::nullopt;
    const auto code = FusedCode::fitted(device, typed.node(), 1);
    if (code->conflicts_with(target.array, target.view))
        return run_into_new_array(device, *code, typed);
    Assignment(device, *code, target.array).run(target.view);
    return std::nullopt;
}

void assign(Device& device, const StridedArray& target, const Expr& value) {
    if (const auto temporary = assign_or_evaluate(device, target, value))
        assign(device, target, *temporary);
}

void put(Device& device, const Array& target, const Array& positions, const Expr& value,
         bool any_order) {
    require_broadcasts(value, positions.shape());
    const Expr typed = cast(value, target.dtype());
    if (positions.size() == 0) return;
    const int64_t groups = ceil_div(positions.size(), ArrayKernel::threads);
    std::optional<Array> owners;
    const auto stage = [&](int64_t number) {
        ArrayKernel kernel(device, "ops/expr/put.comp");
        kernel.slot("STAGE", number).slot("OWNED", flag(!any_order)).gather("offsets", positions);
        if (owners) kernel.update("owners", *owners, {0, owners->size()});
        return kernel;
    };
    if (!any_order) {
        owners = device.engine().allocate_pooled(DType::int32, {target.size()});
        for (const int64_t number : {0, 1}) stage(number).run(groups, 2);
    }
    const auto code = FusedCode::fitted(device, typed.node(), 3);
    ArrayKernel kernel = stage(2);
    gather_whole_arrays(kernel, *code);
    code->add_to(kernel, "x", positions.shape(), views_of(*code, positions.shape()));
    kernel.scatter("target", target).run(groups, 2 + code->work());
}

int64_t read_expression(Device& device, ArrayKernel& kernel, const std::string& name,
                        const Expr& value, const std::vector<int>& axes, bool streams) {
    const bool is_transposed = !std::ranges::is_sorted(axes);
    const auto read_array = [&](const Array& array) {
        streams ? kernel.stream(name, array) : kernel.gather(name, array);
        return 1;
    };
    if (const auto array = is_transposed ? std::nullopt : value.dense()) return read_array(*array);
    const auto code = FusedCode::fitted(device, value.node(), 3);
    const auto is_too_large = [&](const Array& array) { return exceeds_block(device, array); };
    if (element_count(value.shape()) == 0 || std::ranges::any_of(code->arrays(), is_too_large))
        return read_array(evaluate(device, is_transposed ? value.transposed(axes) : value));

    Views views = views_of(*code, value.shape());
    View whole = View::dense(value.shape());
    if (is_transposed) {
        whole = whole.transposed(axes);
        for (View& view : views) view = view.transposed(axes);
    }
    gather_whole_arrays(kernel, *code);
    code->add_to(kernel, name, whole.shape, views);
    return code->work();
}

}  // namespace runnel
