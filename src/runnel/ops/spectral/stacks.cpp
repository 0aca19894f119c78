#include "runnel/ops/spectral/stacks.hpp"

#include <bit>
#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"

namespace runnel::spectral {
namespace {

Array dense_stack(Device& device, const Expr& matrices) {
    const std::optional<Array> dense = matrices.dense();
    return dense ? unpack(device, *dense) : evaluate(device, matrices);
}

Shape with_leading_axes(Shape leading, const Array& part) {
    leading.insert(leading.end(), part.shape().begin() + 1, part.shape().end());
    return leading;
}

ArrayKernel scale_kernel(Device& device, const Array& stack, Entries entries, int64_t stage) {
    ArrayKernel kernel = kernel_for(device, "scale.comp", stack.dtype());
    kernel.slot("STAGE", stage).gather("a", stack).set("triangle", static_cast<int>(entries));
    kernel.set("columns", stack.shape()[2]).set("area", stack.shape()[1] * stack.shape()[2]);
    return kernel;
}

}  // namespace

std::vector<Array> decompose_in_parts(Device& device, const Expr& a, DType dtype,
                                      const Decomposition& decompose) {
    const Shape leading(a.shape().begin(), a.shape().end() - 2);
    const int64_t count = element_count(leading);
    const int64_t rows = a.shape().end()[-2];
    const int64_t columns = a.shape().back();
    const Expr stack = cast(a, dtype).reshaped({count, rows, columns});
    // This bounds any one array that the kernels update: a complex128 matrix, or a merge's records.
    const int64_t workspace = 16 * std::min(rows, columns) * (std::max(rows, columns) + 64);
    const int64_t max_count = std::max<int64_t>(device.engine().window_bytes() / workspace, 1);

    std::vector<Array> results;
    if (count <= max_count) {
        results = decompose(dense_stack(device, stack));
    } else {
        const Expr whole = dense_stack(device, stack);
        for (const IndexRange range : split_evenly({0, count}, max_count)) {
            const std::vector<Array> parts =
                decompose(evaluate(device, whole[{Slice{range.first, range.end()}}]));
            for (size_t index = 0; index < parts.size(); ++index) {
                const Shape shape = with_leading_axes({count}, parts[index]);
                if (range.first == 0)
                    results.push_back(device.engine().allocate_pooled(parts[index].dtype(), shape));
                const View view = View::dense(shape).narrowed(0, range.first, range.count);
                assign(device, {results[index], view}, parts[index]);
            }
        }
    }
    for (Array& result : results) result = result.reshaped(with_leading_axes(leading, result));
    return results;
}

ArrayKernel kernel_for(Device& device, const std::string& file, DType dtype) {
    ArrayKernel kernel(device, "ops/spectral/" + file);
    kernel.include("ops/spectral/scalars.glsl");
    kernel.slot("NUMBER", glsl_type(dtype)).slot("REAL", glsl_type(real_dtype(dtype)));
    kernel.slot("COMPLEX", flag(is_complex(dtype)));
    kernel.slot("DOUBLE", flag(real_dtype(dtype) == DType::float64));
    return kernel;
}

void update_all(Device& device, ArrayKernel& kernel, std::string name, const Array& array) {
    if (exceeds_block(device, array)) {
        throw_input_error(
            "the matrix is too large to decompose on this device: it needs {} bytes in one storage "
            "block, which holds {}",
            array.bytes(), device.engine().limits().storage_block_bytes);
    }
    kernel.update(std::move(name), array, {0, array.size()});
}

void run_threads(ArrayKernel& kernel, int64_t count, int64_t work) {
    kernel.run(ceil_div(count, ArrayKernel::threads), work);
}

void run_teams(ArrayKernel& kernel, int64_t count, int64_t lanes, int64_t work) {
    run_threads(kernel.set("teams", count).set("lanes", lanes), count * lanes, work);
}

int64_t lanes_for(int64_t threads) {
    return static_cast<int64_t>(
        std::bit_ceil(static_cast<uint64_t>(std::min(threads, ArrayKernel::threads))));
}

Array zeros(Device& device, DType dtype, const Shape& shape) {
    Array array = device.engine().allocate_pooled(dtype, shape);
    fill_with_zeros(array);
    return array;
}

Array identities(Device& device, DType dtype, const Shape& shape) {
    View row_minus_column{shape, Shape(shape.size(), 0)};
    row_minus_column.strides.end()[-2] = 1;
    row_minus_column.strides.back() = -1;
    return evaluate(device, cast(positions(std::move(row_minus_column)) == 0, dtype));
}

Expr transpose_of(const Expr& matrices) {
    std::vector<int> axes(matrices.shape().size());
    std::iota(axes.begin(), axes.end(), 0);
    std::swap(axes.end()[-2], axes.back());
    return matrices.transposed(axes);
}

Expr adjoint_of(const Expr& matrices) {
    const Expr transposed = transpose_of(matrices);
    return is_complex(matrices.dtype()) ? call("conj", {transposed}) : transposed;
}

Array scales_of(Device& device, const Array& stack, Entries entries) {
    Array scales = zeros(device, DType::int32, {stack.shape()[0]});
    run_threads(scale_kernel(device, stack, entries, 0).accumulate("scales", scales), stack.size(),
                2);
    return scales;
}

Scaled scaled(Device& device, const Array& stack, Entries entries) {
    Scaled result{device.engine().allocate_pooled(stack.dtype(), stack.shape()),
                  scales_of(device, stack, entries)};
    ArrayKernel kernel = scale_kernel(device, stack, entries, 1);
    kernel.gather("scales", result.scales).scatter("scaled", result.matrices);
    kernel.run(ceil_div(stack.size(), ArrayKernel::threads), 2, ArrayKernel::threads);
    return result;
}

int32_t largest_scale(Device& device, const Array& scales) {
    const HostArray on_host = download(device, scales);
    return std::ranges::max(on_host.values<int32_t>());
}

Array unscaled(Device& device, const Array& values, const Array& scales, DType dtype) {
    return kernel_for(device, "unscale.glsl", dtype)
        .gather("values", values)
        .gather("scales", scales)
        .set("size", values.shape()[1])
        .each(dtype, values.shape(), 8);
}

std::vector<Array> oriented(Device& device, std::vector<Array> stacks, const Array& scales) {
    const DType dtype = stacks[0].dtype();
    const Shape shape = stacks[0].shape();
    const int64_t columns = shape[0] * shape[2];
    const Array factors = device.engine().allocate_pooled(DType::complex128, {columns, 2});
    const Array pivots = device.engine().allocate_pooled(DType::int32, {columns});
    ArrayKernel search = kernel_for(device, "orient.comp", dtype);
    search.slot("STAGE", 0).set("size", shape[2]).gather("guide", stacks[0]);
    run_threads(search.scatter("factors", factors).scatter("pivots", pivots), columns, shape[1]);

    for (Array& stack : stacks) {
        ArrayKernel turn = kernel_for(device, "orient.comp", dtype);
        turn.slot("STAGE", 1).set("size", shape[2]).set("is_guide", &stack == stacks.data());
        turn.stream("vectors", stack).gather("factors", factors).gather("pivots", pivots);
        stack = turn.gather("scales", scales).each(dtype, shape, 8);
    }
    return stacks;
}

}  // namespace runnel::spectral
