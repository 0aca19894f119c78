#pragma once

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// The polynomial that gives ghost cells at orders above 2. It is the least-squares fit to the
/// cells nearest a face, plus a multiple of a remainder one degree higher, which the face's
/// condition fixes. Places are in cells from the face, inward.
class Extrapolation {
public:
    struct Weights {
        /// The fit is the sum of these times the cells' values.
        std::vector<double> cells;
        double remainder = 0;
    };

    Extrapolation(FaceCondition::Kind kind, int order);

    int cells() const { return cells_; }
    Weights values_at(double place) const { return weights_at(place, false); }
    Weights slopes_at(double place) const { return weights_at(place, true); }

private:
    /// The polynomials up to `degree_` that are orthogonal over the cells, or their slopes.
    std::vector<double> basis_at(double place, bool gives_slopes) const;
    Weights weights_at(double place, bool gives_slopes) const;

    int degree_;
    int cells_;
};

}  // namespace runnel
