// The general eigenproblem: balancing, reduction to Hessenberg form, QR iteration and back
// substitution. Its kernels wait for memory, not for arithmetic, so floats are solved as doubles.
#include <cmath>

#include <algorithm>
#include "runnel/compute/transfer.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/ops/factor/matrices.hpp"
#include "runnel/ops/linalg/matmul.hpp"
#include "runnel/ops/spectral/decompositions.hpp"
#include "runnel/ops/spectral/stacks.hpp"

namespace runnel {
namespace spectral {
namespace {

/// The loop passes that one thread may plan for a launch. This suits the watchdog as well as
/// llvmpipe's cap, and leaves room for one more pass along a row.
constexpr int64_t passes_per_launch = gl::capped_loop_passes * 3 / 4;

/// How many steps of so many passes one launch may take.
int64_t steps_per_launch(const Device& device, int64_t passes) {
    const int64_t slowdown = device.engine().capabilities().quirks.emulated_doubles ? 32 : 1;
    return std::max<int64_t>(1, passes_per_launch / (slowdown * passes));
}

/// Calls `round` with a flag for its kernels, until one leaves it at 0 or `max_rounds` have run.
void repeat_while_busy(Device& device, int64_t max_rounds,
                       const std::function<void(const Array& busy, int64_t number)>& round) {
    for (int64_t number = 0; number < max_rounds; ++number) {
        const Array busy = zeros(device, DType::int32, {1});
        round(busy, number);
        if (download(device, busy).values<int32_t>()[0] == 0) return;
    }
}

/// An exact similarity, by a permutation and powers of two. It sets apart the eigenvalues of
/// triangular parts, and evens out rows and columns, which makes the other eigenvalues less
/// sensitive to rounding.
class Balance {
public:
    Balance(Device& device, const Array& stack)
        : device_(device),
          size_(stack.shape()[1]),
          powers_(zeros(device, DType::int32, {stack.shape()[0], size_})),
          places_(device.engine().allocate_pooled(DType::int32, powers_.shape())) {
        const Array keys = isolate(stack);
        ArrayKernel kernel = kernel_for(device, "permute.comp", DType::float64);
        kernel.slot("STAGE", 0).set("size", size_).gather("keys", keys).scatter("places", places_);
        run_threads(kernel, keys.size(), size_);
        find_powers(stack, keys);
    }

    Array applied(const Array& stack) const { return moved(stack, 1); }
    Array undone(const Array& vectors) const { return moved(vectors, 2); }

private:
    Array isolate(const Array& stack) const {
        Array keys = zeros(device_, DType::int32, powers_.shape());
        repeat_while_busy(device_, size_, [&](const Array& busy, int64_t round) {
            ArrayKernel kernel = kernel_for(device_, "isolate.comp", stack.dtype());
            kernel.set("size", size_).set("priority", size_ - round);
            update_all(device_, kernel.gather("a", stack).scatter("busy", busy), "keys", keys);
            run_threads(kernel, keys.size(), 3 * size_);
        });
        return keys;
    }

    void find_powers(const Array& stack, const Array& keys) const {
        // Stopping early leaves a similarity that is just as exact.
        constexpr int64_t max_sweeps = 100;
        const int64_t lanes = lanes_for(size_);
        const int64_t passes = 16 + size_ / lanes;
        repeat_while_busy(device_, max_sweeps, [&](const Array& busy, int64_t) {
            for (const IndexRange range :
                 split_evenly({0, size_}, steps_per_launch(device_, passes))) {
                ArrayKernel kernel = kernel_for(device_, "balance.comp", stack.dtype());
                kernel.set("size", size_)
                    .set("first_index", range.first)
                    .set("end_index", range.end());
                kernel.gather("a", stack).gather("keys", keys).scatter("busy", busy);
                update_all(device_, kernel, "powers", powers_);
                run_teams(kernel, stack.shape()[0], lanes, 4 * passes * range.count);
            }
        });
    }

    Array moved(const Array& stack, int64_t stage) const {
        Array result = device_.engine().allocate_pooled(stack.dtype(), stack.shape());
        ArrayKernel kernel = kernel_for(device_, "permute.comp", stack.dtype());
        kernel.slot("STAGE", stage).set("size", size_).gather("a", stack).scatter("result", result);
        run_threads(kernel.gather("places", places_).gather("powers", powers_), stack.size(), 8);
        return result;
    }

    Device& device_;
    int64_t size_;
    Array powers_;
    Array places_;
};

/// Makes scaled matrices triangular in place, but for blocks of two rows, by unitary similarities.
class SchurForm {
public:
    SchurForm(Device& device, const Scaled& a, bool with_vectors)
        : device_(device),
          h_(a.matrices),
          count_(h_.shape()[0]),
          size_(h_.shape()[1]),
          with_vectors_(with_vectors),
          basis_(identities(device, h_.dtype(), with_vectors ? h_.shape() : Shape{1, 1, 1})) {
        reduce_to_hessenberg();
        iterate(a.scales);
    }

    Array values() const {
        return kernel("schur_values.glsl").each(DType::complex128, {count_, size_}, 32);
    }

    Array vectors(const Array& values) const {
        const Array x = zeros(device_, DType::complex128, h_.shape());
        const int64_t passes = 2 * size_ + 8;
        std::vector<IndexRange> ranges =
            split_evenly({0, size_}, steps_per_launch(device_, passes));
        std::ranges::reverse(ranges);
        for (const IndexRange rows : ranges) {
            ArrayKernel solve = kernel("schur_vectors.comp");
            solve.gather("values", values).set("first_row", rows.first).set("end_row", rows.end());
            update_all(device_, solve, "x", x);
            run_threads(solve, values.size(), 2 * passes * rows.count);
        }
        return matmul(device_, transpose_of(basis_), x).array;
    }

private:
    ArrayKernel kernel(const std::string& file) const {
        ArrayKernel made = kernel_for(device_, file, h_.dtype());
        made.set("size", size_).set("with_vectors", with_vectors_);
        update_all(device_, made, "h", h_);
        update_all(device_, made, "basis", basis_);
        return made;
    }

    void reduce_to_hessenberg() const {
        const Array reflectors = device_.engine().allocate_pooled(h_.dtype(), {count_, size_});
        for (int64_t pivot = 0; pivot + 2 < size_; ++pivot) {
            for (const int64_t stage : {0, 1, 2}) {
                ArrayKernel step = kernel("hessenberg.comp");
                update_all(device_, step.slot("STAGE", stage), "reflectors", reflectors);
                run_threads(step.set("pivot", pivot), stage == 0 ? count_ : count_ * size_,
                            6 * size_);
            }
        }
    }

    /// The kernel gives up on a matrix after a limited number of sweeps, so this ends.
    void iterate(const Array& scales) const {
        const Array states = zeros(device_, DType::int32, {count_, 4});
        const int64_t lanes = lanes_for(size_);
        const int64_t passes = 24 + 3 * (size_ / lanes);
        // A matrix usually takes about size^2 steps.
        const int64_t steps = std::min(steps_per_launch(device_, passes), 32 + 4 * size_ * size_);
        repeat_while_busy(
            device_, std::numeric_limits<int64_t>::max(), [&](const Array& busy, int64_t) {
                ArrayKernel chase = kernel("schur.comp");
                chase.slot("COHERENT", 1).set("steps", steps).scatter("scales", scales);
                update_all(device_, chase.scatter("busy", busy), "states", states);
                run_teams(chase, count_, lanes, 4 * passes * steps);
            });
    }

    Device& device_;
    Array h_;
    int64_t count_;
    int64_t size_;
    bool with_vectors_;
    /// The transpose of the product of the similarities.
    Array basis_;
};

std::vector<Array> solve_general(Device& device, const Array& stack, DType dtype,
                                 bool with_vectors) {
    if (largest_scale(device, scales_of(device, stack)) >= infinite_scale)
        throw_error<LinAlgError>("Array must not contain infs or NaNs");
    const Balance balance(device, stack);
    const Scaled a = scaled(device, balance.applied(stack));
    const SchurForm schur(device, a, with_vectors);
    if (largest_scale(device, a.scales) >= infinite_scale)
        throw_error<LinAlgError>("Eigenvalues did not converge");

    const Array values = schur.values();
    std::vector results{unscaled(device, values, a.scales, dtype)};
    if (with_vectors) {
        const Array vectors =
            oriented(device, {balance.undone(schur.vectors(values))}, a.scales)[0];
        results.push_back(as_dtype(device, vectors, dtype));
    }
    return results;
}

std::vector<Array> general_system(Device& device, std::string_view function, const Expr& a,
                                  bool with_vectors) {
    const int64_t size = factor::square_shape(function, a).rows;
    const DType dtype = complex_dtype(factor::working_dtype(a.dtype()));
    if (element_count(a.shape()) == 0) {
        return {zeros(device, dtype, Shape(a.shape().begin(), a.shape().end() - 1)),
                zeros(device, dtype, a.shape())};
    }
    // A matrix is updated all over, so it cannot be bound a window at a time. The second limit
    // keeps a few passes along a row within one launch.
    const DType working = is_complex(a.dtype()) ? DType::complex128 : DType::float64;
    const int64_t elements =
        device.engine().window_bytes() / size_of(with_vectors ? DType::complex128 : working);
    const int64_t max_size =
        std::min(static_cast<int64_t>(std::sqrt(elements)), passes_per_launch / 4);
    if (size > max_size) {
        throw_input_error("{}: the matrix has {} rows, and this device takes at most {}", function,
                          size, max_size);
    }
    return decompose_in_parts(device, a, working, [&](const Array& stack) {
        return solve_general(device, stack, dtype, with_vectors);
    });
}

}  // namespace
}  // namespace spectral

Eigensystem eig(Device& device, const Expr& a) {
    const std::vector<Array> results = spectral::general_system(device, "eig", a, true);
    return {results[0], results[1]};
}

Array eigvals(Device& device, const Expr& a) {
    return spectral::general_system(device, "eigvals", a, false)[0];
}

}  // namespace runnel
