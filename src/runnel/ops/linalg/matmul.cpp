#include "runnel/ops/linalg/matmul.hpp"

#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/matmul_forms.hpp"
#include "runnel/ops/linalg/matmul_layout.hpp"

namespace runnel {
namespace {

/// NumPy's promotion: a 32-bit integer with any float needs float64.
DType promoted_dtype(const Array& a, const Array& b, const std::optional<Array>& c) {
    const DType c_dtype = c ? c->dtype() : DType::float32;
    const std::array dtypes{a.dtype(), b.dtype(), c_dtype};
    const auto require = [&](bool holds, std::string_view problem) {
        if (holds) return;
        throw_input_error("matmul: a is {} and b is {}{}; {}", name_of(a.dtype()),
                          name_of(b.dtype()), c ? format_text(", with c {}", name_of(c_dtype)) : "",
                          problem);
    };
    require(std::ranges::count(dtypes, DType::complex64) == 0, "complex numbers are not supported");
    require(!is_integer(a.dtype()) || !is_integer(b.dtype()),
            "integer products are not supported, so convert to float64, which is exact up to 2^53");
    return std::ranges::count(dtypes, DType::float32) == 3 ? DType::float32 : DType::float64;
}

void check_scale(std::string_view name, double value, DType dtype) {
    const double largest = dtype == DType::float32 ? std::numeric_limits<float>::max()
                                                   : std::numeric_limits<double>::max();
    if (!(std::abs(value) <= largest)) {
        throw_input_error("matmul: {} is {}, which is not a finite {}", name, value,
                          name_of(dtype));
    }
}

struct Plan {
    MatmulLayout layout;
    DType dtype;
};

Plan checked_plan(const Array& a, const Array& b, const MatmulOptions& options) {
    Plan plan{lay_out_matmul(a.shape(), options.transpose_a, b.shape(), options.transpose_b),
              promoted_dtype(a, b, options.c)};
    check_scale("alpha", options.alpha, plan.dtype);
    check_scale("beta", options.beta, plan.dtype);
    if (options.c && options.c->shape() != plan.layout.result_shape) {
        throw_input_error("matmul: c is {} and the product is {}; they must have one shape",
                          describe(options.c->shape()), describe(plan.layout.result_shape));
    }
    if (!options.c && options.beta != 0 && options.beta != 1) {
        throw_input_error("matmul: beta is {}, but there is no c for it to scale", options.beta);
    }
    return plan;
}

MatmulForm choose_form(const Device& device, const Plan& plan, const MatmulOptions& options) {
    if (options.form) return *options.form;
    if (options.backend == Backend::fragment) return MatmulForm::fragment;
    if (options.backend == Backend::compute) return MatmulForm::compute;
    return fastest_form(device.engine().capabilities(), plan.layout.extent);
}

Array in_buffer_as(Device& device, const Array& array, DType dtype) {
    return unpack(device, as_dtype(device, array, dtype));
}

/// An empty sum is zero, so a single zero can stand in for both factors.
void replace_empty_factors(Device& device, MatmulJob& job) {
    job.a = job.b = {upload(device, HostArray(job.dtype(), {1})), {}};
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

}  // namespace

std::string_view name_of(MatmulForm form) {
    constexpr std::array names{"fragment", "compute", "tiled", "tuned", "dot"};
    return names.at(static_cast<size_t>(form));
}

MatmulResult matmul(Device& device, const Array& a, const Array& b, const MatmulOptions& options) {
    const Plan plan = checked_plan(a, b, options);
    const Array result = device.engine().allocate_pooled(plan.dtype, plan.layout.result_shape);
    return {result, matmul_into(device, result, a, b, options)};
}

MatmulForm matmul_into(Device& device, const Array& result, const Array& a, const Array& b,
                       const MatmulOptions& options) {
    return matmul_with_tiles(device, result, a, b, options, std::nullopt);
}

MatmulForm matmul_with_tiles(Device& device, const Array& result, const Array& a, const Array& b,
                             const MatmulOptions& options,
                             const std::optional<MatmulTiles>& tiles) {
    const Plan plan = checked_plan(a, b, options);
    const auto& [layout, dtype] = plan;
    if (result.dtype() != dtype || result.shape() != layout.result_shape) {
        throw_input_error("matmul: the product is {} {}, and cannot be stored in {} {}",
                          describe(layout.result_shape), name_of(dtype), describe(result.shape()),
                          name_of(result.dtype()));
    }
    if (result.shares_memory_with(a) || result.shares_memory_with(b)) {
        throw_input_error("matmul: the result cannot overwrite a factor");
    }
    const MatmulForm form = choose_form(device, plan, options);
    if (result.size() == 0) return form;

    const double beta = options.c ? options.beta : 0;
    if (beta != 0 && !options.c->shares_memory_with(result)) {
        copy_elements(device, in_buffer_as(device, *options.c, dtype), 0, result, 0, result.size());
    }
    MatmulJob job{layout.extent,
                  {in_buffer_as(device, a, dtype), layout.a_stride},
                  {in_buffer_as(device, b, dtype), layout.b_stride},
                  {result, layout.result_stride},
                  options.alpha,
                  beta,
                  tiles};
    if (job.extent[launch_tiles::depth] == 0) replace_empty_factors(device, job);
    run_over_axes(device, job, form, layout.outer_axes);
    return form;
}

}  // namespace runnel
