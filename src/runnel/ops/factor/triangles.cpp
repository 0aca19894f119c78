#include "runnel/ops/factor/triangles.hpp"

#include "runnel/ops/factor/panels.hpp"
#include "runnel/ops/factor/team_kernel.hpp"

namespace runnel::factor {
namespace {

/// The right sides that share each entry that a team loads from the triangle. With emulated
/// doubles the loads do not matter, and each copy of the arithmetic is slow to compile.
constexpr int64_t sides_per_team = 4;

bool fits_one_launch(const Device& device, const Triangles& triangles, const Matrices& target) {
    Matrices triangle = triangles.entries;
    Matrices column = target.block(0, 0, target.rows, 1);
    triangle.count = column.count = 1;
    return triangle.rows <= block_width && triangle.fits_binding(device) &&
           column.fits_binding(device);
}

void substitute_in_teams(Device& device, const Triangles& triangles, const Matrices& target) {
    const int64_t team = team_for(target.rows, block_width);
    TeamKernel kernel(device, "triangle.comp", target.dtype(), team);
    if (!triangles.failure.empty()) kernel.may_fail(triangles.failure);
    const bool emulates = emulates_doubles(device.engine().capabilities(), target.dtype());
    kernel.slot("WIDTH", team)
        .slot("DIAGONAL", static_cast<int64_t>(triangles.use))
        .set("size", target.rows)
        .set("is_upper", triangles.side == Triangle::upper)
        .reads("triangle", triangles.entries)
        .reads("diagonal", triangles.diagonal)
        .run_on_columns(target, emulates ? 1 : sides_per_team, team * target.rows);
}

}  // namespace

void substitute(Device& device, const Triangles& triangles, const Matrices& target) {
    if (target.is_empty()) return;
    if (fits_one_launch(device, triangles, target))
        return substitute_in_teams(device, triangles, target);
    const int64_t half = first_half(target.rows, block_width);
    IndexRange early{0, half};
    IndexRange late{half, target.rows - half};
    if (triangles.side == Triangle::upper) std::swap(early, late);
    const auto rows_of = [](const Matrices& whole, IndexRange part) {
        return whole.block(part.first, 0, part.count, whole.columns);
    };
    const auto solve_part = [&](IndexRange part) {
        Triangles corner = triangles;
        corner.entries = triangles.entries.block(part.first, part.first, part.count, part.count);
        corner.diagonal = rows_of(triangles.diagonal, part);
        substitute(device, corner, rows_of(target, part));
    };
    solve_part(early);
    multiply(device, rows_of(target, late),
             triangles.entries.block(late.first, early.first, late.count, early.count),
             rows_of(target, early), -1, 1);
    solve_part(late);
}

}  // namespace runnel::factor
