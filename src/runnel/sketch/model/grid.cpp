#include "runnel/sketch/model/grid.hpp"

#include <algorithm>

#include "runnel/core/format.hpp"

namespace runnel {
namespace {

/// Shaders double a coordinate in 32 bits when they mirror it.
constexpr int64_t longest_axis = 1'000'000'000;

}  // namespace

Shape Grid::shape(int components) const {
    Shape shape(size.rend() - rank, size.rend());
    if (components > 1) shape.push_back(components);
    return shape;
}

Shape evaluate_shape(const FieldSpec& field, const ParamValues& params) {
    Shape shape;
    for (const Formula& axis : field.shape) {
        shape.push_back(evaluate_count(axis, params, longest_axis, field.origin,
                                       format_text("an axis of '{}'", field.name)));
    }
    return shape;
}

Grid grid_of(const FieldSpec& field, const ParamValues& params) {
    const Shape shape = evaluate_shape(field, params);
    Grid grid{static_cast<int>(shape.size())};
    std::copy(shape.rbegin(), shape.rend(), grid.size.begin());
    return grid;
}

bool has_half_storage(const FieldSpec& field, const ParamValues& params) {
    return field.half_when && evaluate(*field.half_when, params) != 0;
}

std::string index_type(const Grid& grid) {
    return grid.rank == 1 ? "int" : format_text("ivec{}", grid.rank);
}

std::string glsl_extent(const Grid& grid) {
    std::array<int64_t, 3> extent = grid.size;
    for (int64_t& length : extent) length = std::max<int64_t>(length, 1);
    return format_text("{}", fmt::join(extent, ", "));
}

}  // namespace runnel
