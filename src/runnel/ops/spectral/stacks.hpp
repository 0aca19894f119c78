#pragma once

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

// What the decompositions share. A "stack" is a dense array of three axes: matrices, rows, columns.

namespace runnel::spectral {

using Decomposition = std::function<std::vector<Array>(const Array& stack)>;

/// Casts matrices that are not empty, and decomposes them in stacks whose workspace fits a storage
/// block. The results' first axis, which counts the matrices, becomes the leading axes of `a`.
std::vector<Array> decompose_in_parts(Device& device, const Expr& a, DType dtype,
                                      const Decomposition& decompose);

/// Starts a kernel of shaders/ops/spectral, whose `number` has this dtype.
ArrayKernel kernel_for(Device& device, const std::string& file, DType dtype);
/// Lets the kernel read and write all of an array, which must fit a storage block.
void update_all(Device& device, ArrayKernel& kernel, std::string name, const Array& array);
/// Runs a thread for each of `count` items. `work` estimates one thread's loads.
void run_threads(ArrayKernel& kernel, int64_t count, int64_t work);
/// Runs a team of teams.glsl for each of `count` items.
void run_teams(ArrayKernel& kernel, int64_t count, int64_t lanes, int64_t work);
/// The smallest team that has this many threads, or else a whole group.
int64_t lanes_for(int64_t threads);

Array zeros(Device& device, DType dtype, const Shape& shape);
/// Square identity matrices along the last two axes.
Array identities(Device& device, DType dtype, const Shape& shape);
/// These two are of the matrices along the last two axes.
Expr transpose_of(const Expr& matrices);
Expr adjoint_of(const Expr& matrices);

/// Which entries of a matrix are read. The others are those of a Hermitian matrix.
enum class Entries { all, lower, upper };

/// The scales of matrices that hold an infinity, and of those that hold a NaN or did not converge.
constexpr int32_t infinite_scale = 2047;
constexpr int32_t failed_scale = 2048;

struct Scaled {
    /// Each is divided by a power of two, so that its largest part is about 1. One that was not
    /// finite is all zeros.
    Array matrices;
    /// The exponent field of each matrix's largest part, as a double.
    Array scales;
};

Array scales_of(Device& device, const Array& stack, Entries entries = Entries::all);
Scaled scaled(Device& device, const Array& stack, Entries entries = Entries::all);
/// It waits for the device.
int32_t largest_scale(Device& device, const Array& scales);
/// The values of the matrices as they were given, from the doubles of the scaled ones.
Array unscaled(Device& device, const Array& values, const Array& scales, DType dtype);

/// Gives each column of the first square stack a length of 1 and a largest entry that is real and
/// positive. The other stacks' columns turn by the same phases. Matrices that failed become NaNs.
std::vector<Array> oriented(Device& device, std::vector<Array> stacks, const Array& scales);

}  // namespace runnel::spectral
