#include "runnel/compute/transfer.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/factor/panels.hpp"
#include "runnel/ops/factor/team_kernel.hpp"
#include "runnel/ops/factor/triangles.hpp"

namespace runnel {
namespace factor {
namespace {

/// A block of reflectors is applied as `C -= V Z`, where Z comes from `V^H C` by substitution in
/// the vectors' Gram matrix, with the taus on its diagonal. That is the same as applying them in
/// turn.
class Householder {
public:
    Householder(Device& device, const Expr& a, bool makes_q)
        : device_(device),
          shape_(matrix_shape("qr", a)),
          dtype_(working_dtype(a.dtype())),
          work_(allocate(shape_.rows, shape_.columns)),
          vectors_(allocate(shape_.rows, steps())),
          taus_(allocate(steps(), 1)),
          grams_(allocate(std::min(width_of_blocks(), steps()), steps())) {
        assign(device, work_.strided(shape_.stack), a);
        assign(device, vectors_.strided(shape_.stack), 0);
        for (int64_t first = 0; first < steps(); first += width_of_blocks())
            reduce_block(block_at(first), makes_q);
    }

    int64_t steps() const { return std::min(shape_.rows, shape_.columns); }
    int64_t rows() const { return shape_.rows; }

    Array r(int64_t height) const {
        const Expr top = work_.block(0, 0, height, work_.columns).values(shape_.stack);
        return evaluate(device_, where(below_diagonal(height, work_.columns) <= 0, top, 0));
    }

    /// The blocks are applied to the identity last first, so that each changes only its own corner.
    Array q(int64_t width) const {
        const Matrices q = allocate(rows(), width);
        assign(device_, q.strided(shape_.stack), below_diagonal(rows(), width) == 0);
        for (int64_t index = ceil_div(steps(), width_of_blocks()) - 1; index >= 0; --index) {
            const IndexRange block = block_at(index * width_of_blocks());
            apply_block(block, q.from(block.first, block.first), false);
        }
        return evaluate(device_, q.values(shape_.stack));
    }

    Reflectors reflectors() const {
        const StridedArray left = work_.block(0, 0, rows(), steps()).strided(shape_.stack);
        assign(device_, left,
               where(below_diagonal(rows(), steps()) > 0, vectors_.values(shape_.stack),
                     work_.block(0, 0, rows(), steps()).values(shape_.stack)));
        return {evaluate(device_, work_.transposed().values(shape_.stack)),
                evaluate(device_, taus_.values(shape_.stack)[{Ellipsis{}, int64_t{0}}])};
    }

private:
    /// Each step passes over its block, so a block that the cache cannot hold is kept narrow.
    int64_t width_of_blocks() const { return rows() > 65536 ? 32 : block_width; }

    Matrices allocate(int64_t rows, int64_t columns) const {
        return Matrices::by_columns(device_, dtype_, shape_.count(), rows, columns);
    }

    IndexRange block_at(int64_t first) const {
        return {first, std::min(width_of_blocks(), steps() - first)};
    }
    Matrices vectors_of(IndexRange part) const {
        return vectors_.block(part.first, part.first, rows() - part.first, part.count);
    }
    Matrices taus_of(IndexRange part) const { return taus_.block(part.first, 0, part.count, 1); }
    Matrices gram_of(IndexRange part) const {
        return grams_.block(0, part.first, part.count, part.count);
    }

    /// Reduces the first of these columns, and applies its reflector to the others.
    void reduce_tall_column(IndexRange columns) const {
        constexpr int64_t team = 256;
        constexpr int64_t per_team = 4;
        const IndexRange first{columns.first, 1};
        const Matrices target =
            work_.block(first.first, first.first, rows() - first.first, columns.count);
        const int64_t parts = std::min(team, ceil_div(target.rows, 4 * team));
        const Matrices partials = allocate(parts + 1, columns.count + 1);
        const auto stage = [&](const char* file) {
            TeamKernel kernel(device_, file, dtype_, team);
            kernel.slot("WIDTH", per_team + 1)
                .set("rows", target.rows)
                .in_parts(parts)
                .reads("panel", target.block(0, 0, target.rows, 1));
            return kernel;
        };
        const int64_t work = 2 * per_team * target.rows / parts;
        stage("qr_tall_sums.comp")
            .writes("partials", partials)
            .run_on_columns(target, per_team, work);
        stage("qr_tall_reflect.comp")
            .reads("partials", partials)
            .writes("taus", taus_of(first))
            .writes("vectors", vectors_of(first))
            .run_on_columns(target, per_team, work);
    }

    /// Factors the block's panel that starts at `first`, and returns its width.
    int64_t reduce_panel(IndexRange block, int64_t first) const {
        // Each step adds up a sum for every column, and those must fit shared memory.
        const int64_t max_width = dtype_ == DType::complex128 ? 4 : 8;
        const PanelLayout layout =
            lay_out_panel(device_.engine().capabilities(), work_, first, max_width);
        if (layout.rows_per_thread == 0) {
            reduce_tall_column({first, block.end() - first});
            return 1;
        }
        const IndexRange panel{first, std::min(layout.width, block.end() - first)};
        const int64_t height = rows() - first;
        TeamKernel(device_, "qr_panel.comp", dtype_, layout.team)
            .slot("ROWS", layout.rows_per_thread)
            .slot("WIDTH", layout.width)
            .set("rows", height)
            .set("width", panel.count)
            .writes("gram", gram_of(panel))
            .writes("taus", taus_of(panel))
            .writes("vectors", vectors_of(panel))
            .writes("panel", work_.block(first, first, height, panel.count))
            .run(2 * height * panel.count * layout.width);
        TeamKernel(device_, "qr_update.comp", dtype_, layout.team)
            .slot("WIDTH", layout.width)
            .set("rows", height)
            .set("width", panel.count)
            .reads("gram", gram_of(panel))
            .reads("taus", taus_of(panel))
            .reads("vectors", vectors_of(panel))
            .run_on_columns(work_.block(first, panel.end(), height, block.end() - panel.end()), 1,
                            2 * height * layout.width);
        return panel.count;
    }

    void reduce_block(IndexRange block, bool makes_q) const {
        for (int64_t first = block.first; first < block.end();) first += reduce_panel(block, first);
        const Matrices rest = work_.from(block.first, block.end());
        if (rest.is_empty() && !makes_q) return;
        multiply(device_, gram_of(block), vectors_of(block).adjoint(), vectors_of(block), 1, 0);
        apply_block(block, rest, true);
    }

    /// Multiplies the target by the block's Q, or by its adjoint.
    void apply_block(IndexRange block, const Matrices& target, bool adjoint) const {
        if (target.is_empty()) return;
        const Matrices vectors = vectors_of(block);
        const Matrices weights = allocate(block.count, target.columns);
        multiply(device_, weights, vectors.adjoint(), target, 1, 0);
        substitute(device_,
                   {gram_of(block), adjoint ? Triangle::lower : Triangle::upper,
                    Diagonal::multiplies, adjoint ? taus_of(block).conjugate() : taus_of(block)},
                   weights);
        multiply(device_, target, vectors, weights, -1, 1);
    }

    Device& device_;
    StackShape shape_;
    DType dtype_;
    /// The matrices, which become R with junk below it.
    Matrices work_;
    /// V, with its ones on the diagonal and zeros above.
    Matrices vectors_;
    Matrices taus_;
    /// The `V^H V` of each block, side by side.
    Matrices grams_;
};

}  // namespace
}  // namespace factor

QrFactors qr(Device& device, const Expr& a, QrMode mode) {
    const factor::Householder factors(device, a, mode != QrMode::r);
    const int64_t inner = mode == QrMode::complete ? factors.rows() : factors.steps();
    if (mode == QrMode::r) return {std::nullopt, factors.r(inner)};
    return {factors.q(inner), factors.r(inner)};
}

Reflectors qr_reflectors(Device& device, const Expr& a) {
    return factor::Householder(device, a, false).reflectors();
}

}  // namespace runnel
