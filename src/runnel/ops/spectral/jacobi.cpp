#include "runnel/ops/spectral/jacobi.hpp"

namespace runnel::spectral {
namespace {

/// The elements in a group's shared memory, which take at most 16 KiB.
int64_t jacobi_cells(DType dtype) {
    return dtype == DType::complex128 ? 1024 : 2048;
}

/// A matrix and its rotations.
int64_t cells_per_matrix(const Array& stack) {
    return 2 * stack.shape()[1] * stack.shape()[1];
}

}  // namespace

bool fits_jacobi(const Array& stack) {
    return cells_per_matrix(stack) <= jacobi_cells(stack.dtype());
}

JacobiResult jacobi(Device& device, const Scaled& a, bool hermitian) {
    const DType dtype = a.matrices.dtype();
    const Shape& shape = a.matrices.shape();
    const int64_t size = shape[1];
    JacobiResult result{device.engine().allocate_pooled(DType::float64, {shape[0], size}),
                        device.engine().allocate_pooled(dtype, shape)};
    ArrayKernel kernel = kernel_for(device, "jacobi.comp", dtype);
    kernel.slot("HERMITIAN", flag(hermitian)).slot("CELLS", jacobi_cells(dtype)).set("size", size);
    kernel.gather("a", a.matrices).scatter("scales", a.scales);
    kernel.scatter("values", result.values).scatter("right", result.right);
    if (!hermitian) {
        result.left = device.engine().allocate_pooled(dtype, shape);
        kernel.scatter("left", *result.left);
    }
    const int64_t cells_per_thread = jacobi_cells(dtype) / ArrayKernel::threads;
    constexpr int64_t work_per_row = 512;
    run_teams(kernel, shape[0], lanes_for(ceil_div(cells_per_matrix(a.matrices), cells_per_thread)),
              work_per_row * size);
    return result;
}

}  // namespace runnel::spectral
