#include "runnel/ops/spectral/band.hpp"

#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::spectral {
namespace {

/// The lines of each matrix: three of v, three of x, two saved rows, and the taus of each side.
constexpr int64_t line_count = 10;
constexpr int64_t taus_line = 8;

void multiply_views(Device& device, const Expr& result, const Expr& a, const Expr& b,
                    double alpha = 1, double beta = 0) {
    matmul_into(device, result.strided().value(), a.strided().value(), b.strided().value(), alpha,
                beta);
}

}  // namespace

BandReduction::BandReduction(Device& device, const Array& stack, bool hermitian)
    : device_(device),
      count_(stack.shape()[0]),
      size_(stack.shape()[1]),
      matrices_{stack},
      lines_(zeros(device, stack.dtype(), {count_, line_count, size_})),
      band_(zeros(device, DType::float64, {count_, 2, hermitian ? size_ : 2 * size_})) {
    if (!hermitian) matrices_.push_back(evaluate(device, adjoint_of(stack)));
    // The passes before the first step only save the first rows.
    for (int64_t step = -lag(); step < 0; ++step) pass_over_matrices(step);
    for (int64_t step = 0; step <= lag() * (size_ - 1); ++step) {
        ArrayKernel kernel = step_kernel("band_reflector.comp", step);
        const int64_t lanes = lanes_for(ceil_div(size_, 2));
        run_teams(kernel.scatter("band", band_), count_, lanes, 64 + 12 * size_ / lanes);
        pass_over_matrices(step);
    }
}

ArrayKernel BandReduction::step_kernel(const std::string& file, int64_t step) const {
    const int64_t pivot = step < 0 ? -1 : step / lag();
    ArrayKernel kernel = kernel_for(device_, file, lines_.dtype());
    kernel.slot("LINES", line_count).slot("TAUS", taus_line).set("size", size_).set("lag", lag());
    kernel.set("stage", step).set("pivot", pivot);
    kernel.set("first_column", step < 0 ? 0 : pivot + shift(step % lag()));
    update_all(device_, kernel, "lines", lines_);
    return kernel;
}

void BandReduction::pass_over_matrices(int64_t step) const {
    const Array& stack = matrices_[(step + lag()) % lag()];
    const int64_t first_row = std::max<int64_t>(step, 0) / lag();
    const int64_t length = size_ - first_row;
    const int64_t lanes = lanes_for(ceil_div(length, 8));
    // Only a stack of one matrix can exceed a block. A row is spared for the window's alignment.
    const bool in_windows = exceeds_block(device_, stack);
    const int64_t max_rows =
        in_windows ? device_.engine().window_bytes() / (size_ * size_of(stack.dtype())) - 1 : size_;
    for (const IndexRange rows : split_evenly({first_row, length}, max_rows)) {
        const IndexRange part = in_windows ? bindable_part({rows.first * size_, rows.count * size_})
                                           : IndexRange{0, stack.size()};
        ArrayKernel kernel = step_kernel("band_pass.comp", step);
        kernel.update("m", stack, part).set("first_bound", part.first);
        kernel.set("first_row", rows.first).set("rows", rows.count);
        run_teams(kernel, count_ * rows.count, lanes, 16 + 2 * length / lanes);
    }
}

Array BandReduction::reflected(int64_t side, const Expr& vectors) const {
    const DType dtype = lines_.dtype();
    const int64_t reflectors = size_ - shift(side);
    // Wide panels suit the matmul, but their triangular factors take long to find.
    const int64_t width = size_ < 512 ? 32 : 128;
    const int64_t panels = ceil_div(reflectors, width);
    const Expr v = transpose_of(matrices_[side]);
    const Expr v_adjoint = is_complex(dtype) ? evaluate(device_, adjoint_of(v)) : matrices_[side];
    const Slice all;
    const auto members = [&](int64_t panel) {
        return Slice{panel * width, std::min((panel + 1) * width, reflectors)};
    };
    const auto used = [&](int64_t panel) { return Slice{0, reflectors - panel * width}; };
    const auto rows = [&](int64_t panel) { return Slice{panel * width, size_}; };

    const Array products = device_.engine().allocate_pooled(dtype, {count_, panels, width, width});
    for (int64_t panel = 0; panel < panels; ++panel) {
        multiply_views(device_, Expr(products)[{all, panel, used(panel), used(panel)}],
                       v_adjoint[{all, members(panel), rows(panel)}],
                       v[{all, rows(panel), members(panel)}]);
    }
    const Array factors = device_.engine().allocate_pooled(dtype, products.shape());
    ArrayKernel kernel = kernel_for(device_, "panel_factor.comp", dtype);
    kernel.slot("LINES", line_count).set("taus_line", taus_line + side).set("size", size_);
    kernel.set("width", width).set("panels", panels).set("count", reflectors);
    update_all(device_, kernel.gather("products", products).gather("lines", lines_), "factors",
               factors);
    run_threads(kernel, count_ * panels * width, width * width);

    Array result = evaluate(device_, cast(vectors, dtype));
    const Expr scratch = device_.engine().allocate_pooled(dtype, {2, count_, width, size_});
    for (int64_t panel = panels - 1; panel >= 0; --panel) {
        const Expr target = Expr(result)[{all, rows(panel)}];
        const Expr projected = scratch[{0, all, used(panel)}];
        const Expr weights = scratch[{1, all, used(panel)}];
        multiply_views(device_, projected, v_adjoint[{all, members(panel), rows(panel)}], target);
        multiply_views(device_, weights,
                       transpose_of(factors)[{all, panel, used(panel), used(panel)}], projected);
        multiply_views(device_, target, v[{all, rows(panel), members(panel)}], weights, -1, 1);
    }
    return result;
}

}  // namespace runnel::spectral
