#include "runnel/ops/linalg/matmul.hpp"

#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/linalg/matmul_forms.hpp"
#include "runnel/ops/linalg/matmul_layout.hpp"

namespace runnel {
namespace {

/// What a caller may settle about how a product runs.
struct MatmulChoice {
    Backend backend = Backend::automatic;
    std::optional<MatmulForm> form;
    std::optional<MatmulTiles> tiles;
};

/// `result = alpha * (a @ b) + beta * result`, on stacks of matrices.
struct StridedProduct {
    StridedArray result;
    StridedArray a;
    StridedArray b;
    double alpha;
    double beta;
};

void check_scale(std::string_view name, double value, DType dtype) {
    if (is_inexact(dtype)) {
        const bool is_single = real_dtype(dtype) == DType::float32;
        const double largest =
            is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
        if (std::abs(value) <= largest) return;
        throw_input_error("matmul: {} is {}, which is not a finite {}", name, value,
                          name_of(real_dtype(dtype)));
    }
    const bool is_bool = dtype == DType::boolean;
    if (is_bool ? value == 0 || value == 1 : value == std::round(value) && std::abs(value) < 0x1p31)
        return;
    throw_input_error("matmul: {} is {}, but for a product of {} it must be {}", name, value,
                      name_of(dtype), is_bool ? "0 or 1" : "a whole number that fits int32");
}

/// The dtype and shape of the result.
std::pair<DType, Shape> checked_product(const Expr& a, const Expr& b,
                                        const MatmulOptions& options) {
    Shape shape = matmul_shape(a.shape(), options.transpose_a, b.shape(), options.transpose_b);
    DType dtype = promoted(a.dtype(), b.dtype());
    if (options.c) dtype = promoted(dtype, options.c->dtype());
    check_scale("alpha", options.alpha, dtype);
    check_scale("beta", options.beta, dtype);
    if (options.c && options.c->shape() != shape) {
        throw_input_error("matmul: c is {} and the product is {}; they must have one shape",
                          describe(options.c->shape()), describe(shape));
    }
    if (!options.c && options.beta != 0 && options.beta != 1) {
        throw_input_error("matmul: beta is {}, but there is no c for it to scale", options.beta);
    }
    return {dtype, std::move(shape)};
}

MatmulForm choose_form(const Device& device, DType dtype, const launch_tiles::Axes& extent,
                       const MatmulChoice& choice) {
    MatmulForm form = MatmulForm::compute;
    if (choice.form) {
        form = *choice.form;
    } else if (choice.backend == Backend::fragment) {
        form = MatmulForm::fragment;
    } else if (choice.backend == Backend::automatic) {
        form = fastest_form(device.engine().capabilities(), dtype, extent);
    }
    if (form == MatmulForm::tuned && !has_tuned_form(device.engine().capabilities(), dtype))
        return MatmulForm::tiled;
    const bool can_draw = kind_of(dtype) == DTypeKind::real;
    return form == MatmulForm::fragment && !can_draw ? MatmulForm::compute : form;
}

Expr elements_of(const StridedArray& stored) {
    return Expr(view_node(Expr(stored.array).node(), stored.view, stored.array.dtype()));
}

StridedArray dense_copy(Device& device, const Expr& value) {
    return {evaluate(device, value), View::dense(value.shape())};
}

/// The memory of a factor, which is a copy only if it must be computed or converted.
StridedArray stored_factor(Device& device, const Expr& factor, DType dtype, bool transposed) {
    std::optional<StridedArray> stored = factor.dtype() == dtype ? factor.strided() : std::nullopt;
    if (!stored) stored = dense_copy(device, cast(factor, dtype));
    View& view = stored->view;
    if (transposed && view.shape.size() > 1) {
        std::iter_swap(view.shape.end() - 1, view.shape.end() - 2);
        std::iter_swap(view.strides.end() - 1, view.strides.end() - 2);
    }
    return std::move(*stored);
}

/// Adds an axis of length 1, with `later_axes` after it.
void insert_unit_axis(View& view, int later_axes) {
    view.shape.insert(view.shape.end() - later_axes, 1);
    view.strides.insert(view.strides.end() - later_axes, 0);
}

/// A launch binds an array from a view's first element, so the kernels cannot step backwards.
bool steps_backwards(const View& view) {
    return view.size() > 0 && view.lowest() < view.offset;
}

/// An empty sum is zero, so a single zero can stand in for both factors.
void replace_empty_factors(Device& device, MatmulJob& job) {
    job.a = job.b = {evaluate(device, cast(0, job.dtype())), {}};
    job.extent[launch_tiles::depth] = 1;
}

void run_over_axes(Device& device, MatmulJob job, MatmulForm form,
                   std::span<const BatchAxis> axes) {
    if (axes.empty()) return run_matmul_job(device, job, form);
    for (int64_t index = 0; index < axes.back().length; ++index) {
        run_over_axes(device, job, form, axes.first(axes.size() - 1));
        job.a.offset += axes.back().a_stride;
        job.b.offset += axes.back().b_stride;
        job.result.offset += axes.back().result_stride;
    }
}

/// True if dense copies of the factors, whose batch axes merge into one, would cost less than a
/// launch for each index of the outer axes.
bool has_many_small_jobs(const MatmulLayout& layout) {
    constexpr int64_t max_jobs = 4;
    constexpr int64_t max_copied_per_job = int64_t{1} << 20;
    constexpr int64_t max_copied = int64_t{1} << 26;
    const auto [batches, rows, columns, terms] = layout.extent;
    int64_t jobs = 1;
    for (const BatchAxis& axis : layout.outer_axes) jobs *= axis.length;
    const int64_t copied = batches * (rows + columns) * terms;
    return jobs > max_jobs && copied <= std::min(max_copied_per_job, max_copied / jobs);
}

/// A dense copy of a factor, with a matrix for each matrix of the result.
StridedArray stacked_like(Device& device, const StridedArray& factor, Shape shape) {
    std::copy(factor.view.shape.end() - 2, factor.view.shape.end(), shape.end() - 2);
    StridedArray copy{device.engine().allocate_pooled(factor.array.dtype(), shape),
                      View::dense(shape)};
    assign(device, copy, elements_of(factor));
    return copy;
}

MatmulForm run_product(Device& device, StridedProduct product, const MatmulChoice& choice);

/// Runs the product into a dense array of whole words, and then copies that to the result.
MatmulForm run_through_copy(Device& device, StridedProduct product, const MatmulChoice& choice) {
    const StridedArray target = product.result;
    const DType dtype = word_dtype(target.array.dtype());
    const Shape& shape = target.view.shape;
    product.result = {device.engine().allocate_pooled(dtype, shape), View::dense(shape)};
    if (product.beta != 0) assign(device, product.result, elements_of(target));
    for (StridedArray* factor : {&product.a, &product.b}) {
        if (factor->array.dtype() != dtype)
            *factor = dense_copy(device, cast(elements_of(*factor), dtype));
    }
    const Array sums = product.result.array;
    const MatmulForm form = run_product(device, std::move(product), choice);
    assign(device, target, sums);
    return form;
}

MatmulForm run_product(Device& device, StridedProduct product, const MatmulChoice& choice) {
    auto& [result, a, b, alpha, beta] = product;
    const DType dtype = result.array.dtype();
    if (dtype != word_dtype(dtype) || steps_backwards(result.view))
        return run_through_copy(device, std::move(product), choice);
    for (StridedArray* factor : {&a, &b}) {
        if (factor->array.packed()) factor->array = unpack(device, factor->array);
        if (steps_backwards(factor->view)) *factor = dense_copy(device, elements_of(*factor));
    }
    MatmulLayout layout = lay_out_matmul(result.view, a.view, b.view);
    if (result.view.size() == 0) return choose_form(device, dtype, layout.extent, choice);
    if (has_many_small_jobs(layout)) {
        if (!result.view.is_dense()) return run_through_copy(device, std::move(product), choice);
        for (StridedArray* factor : {&a, &b})
            *factor = stacked_like(device, *factor, result.view.shape);
        layout = lay_out_matmul(result.view, a.view, b.view);
    }
    const MatmulForm form = choose_form(device, dtype, layout.extent, choice);
    MatmulJob job{layout.extent,
                  {std::move(a.array), layout.a_stride, a.view.offset},
                  {std::move(b.array), layout.b_stride, b.view.offset},
                  {std::move(result.array), layout.result_stride, result.view.offset},
                  alpha,
                  beta,
                  choice.tiles};
    if (job.extent[launch_tiles::depth] == 0) replace_empty_factors(device, job);
    run_over_axes(device, std::move(job), form, layout.outer_axes);
    return form;
}

/// Runs a product whose arguments have been checked.
MatmulForm run_checked(Device& device, const Array& result, const Expr& a, const Expr& b,
                       const MatmulOptions& options, const std::optional<MatmulTiles>& tiles) {
    StridedProduct product{{result, View::dense(result.shape())},
                           stored_factor(device, a, result.dtype(), options.transpose_a),
                           stored_factor(device, b, result.dtype(), options.transpose_b),
                           options.alpha,
                           options.c ? options.beta : 0};
    if (product.beta != 0 && !options.c->shares_memory_with(result))
        assign(device, product.result, *options.c);
    if (b.shape().size() == 1) {
        insert_unit_axis(product.b.view, 0);
        insert_unit_axis(product.result.view, 0);
    }
    if (a.shape().size() == 1) {
        insert_unit_axis(product.a.view, 1);
        insert_unit_axis(product.result.view, 1);
    }
    return run_product(device, std::move(product), {options.backend, options.form, tiles});
}

}  // namespace

std::string_view name_of(MatmulForm form) {
    constexpr std::array names{"fragment", "compute", "tiled", "tuned", "dot"};
    return names.at(static_cast<size_t>(form));
}

MatmulResult matmul(Device& device, const Expr& a, const Expr& b, const MatmulOptions& options) {
    const auto [dtype, shape] = checked_product(a, b, options);
    const Array result = device.engine().allocate_pooled(dtype, shape);
    return {result, run_checked(device, result, a, b, options, std::nullopt)};
}

MatmulForm matmul_into(Device& device, const Array& result, const Array& a, const Array& b,
                       const MatmulOptions& options) {
    return matmul_with_tiles(device, result, a, b, options, std::nullopt);
}

MatmulForm matmul_into(Device& device, const StridedArray& result, const StridedArray& a,
                       const StridedArray& b, double alpha, double beta) {
    const DType dtype = result.array.dtype();
    if (a.array.dtype() != dtype || b.array.dtype() != dtype) {
        throw_error<TypeError>("matmul: a is {}, b is {} and the result {}; they must be alike",
                               name_of(a.array.dtype()), name_of(b.array.dtype()), name_of(dtype));
    }
    check_scale("alpha", alpha, dtype);
    check_scale("beta", beta, dtype);
    return run_product(device, {result, a, b, alpha, beta}, {});
}

MatmulForm matmul_with_tiles(Device& device, const Array& result, const Array& a, const Array& b,
                             const MatmulOptions& options,
                             const std::optional<MatmulTiles>& tiles) {
    const auto [dtype, shape] = checked_product(a, b, options);
    if (result.dtype() != dtype || result.shape() != shape) {
        throw_input_error("matmul: the product is {} {}, and cannot be stored in {} {}",
                          describe(shape), name_of(dtype), describe(result.shape()),
                          name_of(result.dtype()));
    }
    if (result.shares_memory_with(a) || result.shares_memory_with(b)) {
        throw_input_error("matmul: the result cannot overwrite a factor");
    }
    return run_checked(device, result, a, b, options, tiles);
}

}  // namespace runnel
