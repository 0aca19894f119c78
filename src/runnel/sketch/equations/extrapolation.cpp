#include "runnel/sketch/equations/extrapolation.hpp"

namespace runnel {
namespace {

/// The cells that are fitted at orders 4, 6 and 8. With fewer, the Laplacian has complex
/// eigenvalues, so that waves grow, or upwinding grows at a side where the flow leaves.
int fitted_cells(FaceCondition::Kind kind, int order) {
    constexpr std::array at_values{4, 5, 10};
    constexpr std::array at_derivatives{4, 6, 12};
    if (kind == FaceCondition::Kind::robin && order == 4) return 5;
    return (kind == FaceCondition::Kind::value ? at_values : at_derivatives).at(order / 2 - 2);
}

}  // namespace

Extrapolation::Extrapolation(FaceCondition::Kind kind, int order)
    : degree_(kind == FaceCondition::Kind::value ? order - 1 : order),
      cells_(fitted_cells(kind, order)) {}

// Gram's polynomials, by their three-term recurrence.
std::vector<double> Extrapolation::basis_at(double place, bool gives_slopes) const {
    const double centred = place - 0.5 * cells_;
    std::vector<double> values{1, centred};
    std::vector<double> slopes{0, 1};
    for (int degree = 1; degree < degree_; ++degree) {
        const double square = degree * degree;
        const double factor = square * (cells_ * cells_ - square) / (4 * (4 * square - 1));
        slopes.push_back(values[degree] + centred * slopes[degree] - factor * slopes[degree - 1]);
        values.push_back(centred * values[degree] - factor * values[degree - 1]);
    }
    return gives_slopes ? slopes : values;
}

Extrapolation::Weights Extrapolation::weights_at(double place, bool gives_slopes) const {
    const std::vector<double> here = basis_at(place, gives_slopes);
    std::vector<std::vector<double>> at_cells;
    at_cells.reserve(cells_);
    for (int cell = 0; cell < cells_; ++cell) at_cells.push_back(basis_at(cell + 0.5, false));
    Weights weights{std::vector<double>(cells_), here.back()};
    for (int degree = 0; degree < degree_; ++degree) {
        double norm = 0;
        for (const std::vector<double>& basis : at_cells) norm += basis[degree] * basis[degree];
        for (int cell = 0; cell < cells_; ++cell)
            weights.cells[cell] += at_cells[cell][degree] * here[degree] / norm;
    }
    return weights;
}

}  // namespace runnel
