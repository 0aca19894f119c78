#pragma once

#include <array>

#include "runnel/compute/device.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// A field's boundary and its grid's spacing and order, as the defaults of a `poisson` pass that
/// writes it.
class FieldConditions {
public:
    /// Refuses a boundary that the op cannot hold, unless the pass's options replace it.
    FieldConditions(const Sketch& sketch, const FieldSpec& field, const PassSpec& pass);

    /// Adds the options that the pass left out. What varies along a side is moved into `f`.
    /// `lookup` has the params, `t` and `dt`.
    void complete(Device& device, const Formula::Lookup& lookup, OptionValues& options, Array& f);

private:
    /// of_value * u + of_derivative * du/dn = target, at the face.
    struct Side {
        Formula of_value;
        double of_derivative = 1;
        /// It may name the cell's indices along the side.
        Formula target;
        /// The value holds in the cell beyond the side, and not at the face.
        bool is_beyond = false;
        /// The targets of a side that varies, and the numbers that they were worked out from.
        std::optional<Array> targets;
        std::vector<double> sources;
    };
    struct Axis {
        /// The pass has no option for this axis.
        bool is_default = false;
        bool wraps = false;
        std::array<Side, 2> sides;
    };

    /// The side's target at each of its cells, in an array of this shape.
    static const Array& targets_of(Device& device, const Formula::Lookup& lookup, Side& side,
                                   const Shape& shape, DType dtype);

    /// In NumPy order; empty if the field is not on the sketch's grid.
    std::vector<Formula> spacing_;
    int order_ = 2;
    /// x first.
    std::vector<Axis> axes_;
};

}  // namespace runnel
