#include "runnel/ops/spectral/tridiagonal.hpp"

#include <bit>

#include "runnel/core/fail.hpp"
#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::spectral {
namespace {

/// The records that merge.glsl keeps for each entry.
constexpr int64_t real_records = 9;
constexpr int64_t integer_records = 6;
/// The work of a division of doubles, in loads.
constexpr int64_t division_work = 8;

/// The solved blocks of one depth, which start as single rows and merge in pairs.
class Blocks {
public:
    Blocks(Device& device, const Array& band, DType dtype)
        : device_(device),
          band_(band),
          depth_(static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(order() - 1)))),
          values_(allocate(DType::float64, {count(), 1})),
          vectors_(allocate(dtype, {count(), 1, 1})),
          reals_(allocate(DType::float64, {real_records, count()})),
          integers_(allocate(DType::int32, {integer_records, count()})) {
        ArrayKernel kernel = merge_kernel("merge_leaves.comp");
        run_threads(kernel.scatter("values", values_).scatter("vectors", vectors_), count(), 16);
    }

    int64_t depth() const { return depth_; }
    const Array& values() const { return values_; }
    /// A block of an odd size is stored with one more row, which is padding.
    Expr vectors() const { return Expr(vectors_)[{Slice{}, Slice{0, vectors_.shape()[2]}}]; }

    void merge_values() {
        --depth_;
        ArrayKernel sort = merge_kernel("merge_sort.comp");
        sort.gather("values", values_).gather("vectors", vectors_);
        run_threads(sort.set("half_stride", vectors_.size() / (2 * count())), entries(), 32);
        ArrayKernel deflate = merge_kernel("merge_deflate.comp");
        run_threads(deflate, count(), division_work * size());

        const int64_t lanes = lanes_for(ceil_div(size(), 32));
        const int64_t sum_work = division_work * (8 + size() / lanes);
        constexpr int64_t usual_steps = 8;
        ArrayKernel roots = merge_kernel("merge_roots.comp");
        run_teams(roots, entries(), lanes, usual_steps * sum_work);
        values_ = allocate(DType::float64, {count(), size()});
        ArrayKernel rank = merge_kernel("merge_rank.comp");
        run_teams(rank.scatter("values", values_).set("size", size()), entries(), lanes, sum_work);
    }

    void merge_vectors() {
        const Shape halves{2 * count(), half_size(), size()};
        const Array mixing = allocate(vectors_.dtype(), halves);
        ArrayKernel kernel = merge_kernel("merge_vectors.comp");
        kernel.scatter("mixing", mixing).set("size", size());
        run_threads(kernel, count() * size(), 2 * division_work * size());
        vectors_ =
            matmul(device_, vectors(), mixing).array.reshaped({count(), 2 * half_size(), size()});
    }

private:
    int64_t order() const { return band_.shape()[2]; }
    int64_t count() const { return band_.shape()[0] << depth_; }
    int64_t size() const { return ((order() - 1) >> depth_) + 1; }
    int64_t half_size() const { return ceil_div(size(), 2); }
    /// This is never more than the number of leaves.
    int64_t entries() const { return count() * 2 * half_size(); }

    Array allocate(DType dtype, const Shape& shape) const {
        return device_.engine().allocate_pooled(dtype, shape);
    }

    ArrayKernel merge_kernel(const std::string& file) const {
        ArrayKernel kernel = kernel_for(device_, file, vectors_.dtype());
        kernel.gather("band", band_).set("order", order()).set("depth", depth_);
        kernel.set("half_size", half_size()).set("total", entries());
        update_all(device_, kernel, "reals", reals_);
        update_all(device_, kernel, "integers", integers_);
        return kernel;
    }

    Device& device_;
    Array band_;
    int64_t depth_;
    Array values_;
    Array vectors_;
    Array reals_;
    Array integers_;
};

}  // namespace

TridiagonalSystem solve_tridiagonal(Device& device, const Array& band, DType dtype,
                                    bool with_vectors) {
    // A thread of merge_vectors.comp goes through its block twice.
    if (device.engine().capabilities().quirks.loop_cap &&
        2 * band.shape()[2] + 64 > gl::capped_loop_passes) {
        throw_input_error("the matrix is too large to decompose within this driver's cap on loops");
    }
    Blocks blocks(device, band, dtype);
    while (blocks.depth() > 0) {
        blocks.merge_values();
        if (with_vectors || blocks.depth() > 0) blocks.merge_vectors();
    }
    return {blocks.values(), with_vectors ? std::optional(blocks.vectors()) : std::nullopt};
}

}  // namespace runnel::spectral
