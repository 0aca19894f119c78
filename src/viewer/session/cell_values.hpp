#pragma once

#include "runnel/core/host_array.hpp"
#include "runnel/render/lattice.hpp"

namespace runnel::viewer {

/// A few cells of a field, brought to the host.
class CellValues {
public:
    CellValues(Device& device, const GridArray& field, const Lattice& lattice);

    /// `cell` is an index into the lattice, with x fastest.
    double value(int64_t cell, int component) const;
    /// The value with `digits` significant digits; with 0, as many as its type holds.
    std::string text(int64_t cell, int component, int digits = 0) const;
    /// "0.25", or "(1, -2)" for a vector.
    std::string exact_text(int64_t cell) const;

private:
    DType dtype_;
    int components_;
    HostArray values_;
};

}  // namespace runnel::viewer
