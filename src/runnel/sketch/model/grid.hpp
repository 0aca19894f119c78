#pragma once

#include <algorithm>

#include "runnel/core/shape.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// The cells of a field. A row is one step along the slowest axis.
struct Grid {
    int rank = 1;
    /// x first; unused axes have length 1.
    std::array<int64_t, 3> size{1, 1, 1};

    int64_t cells() const { return size[0] * size[1] * size[2]; }
    int64_t rows() const { return size.at(rank - 1); }
    int64_t row_cells() const { return (rank > 1 ? size[0] : 1) * (rank > 2 ? size[1] : 1); }
    /// The length of the shortest axis.
    int64_t shortest() const { return *std::min_element(size.begin(), size.begin() + rank); }
    /// In NumPy order, with a last axis if there are several components.
    Shape shape(int components = 1) const;

    bool operator==(const Grid&) const = default;
};

/// The lengths that the field's shape works out to, in NumPy order.
Shape evaluate_shape(const FieldSpec& field, const ParamValues& params);
Grid grid_of(const FieldSpec& field, const ParamValues& params);

/// Whether the field's floats are stored as halves.
bool has_half_storage(const FieldSpec& field, const ParamValues& params);

/// "int", "ivec2" or "ivec3".
std::string index_type(const Grid& grid);
/// The arguments of an ivec3. An empty axis counts as 1, so that generated code still compiles.
std::string glsl_extent(const Grid& grid);

}  // namespace runnel
