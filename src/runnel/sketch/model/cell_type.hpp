#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runnel/core/dtype.hpp"

namespace runnel {

/// The type of one cell.
struct CellType {
    /// The name in a manifest and in the user's code.
    std::string glsl;
    /// That of the field's files and arrays. A complex number is one component of a complex dtype.
    DType dtype = DType::float32;
    int components = 1;
    /// The cell is an array such as `float[19]`, with an item for each component.
    bool is_array = false;

    int64_t bytes() const { return components * size_of(dtype); }
    int words() const { return static_cast<int>(bytes() / 4); }
    bool has_doubles() const { return real_dtype(dtype) == DType::float64; }
    /// Whether a texture can hold such cells. Others are in a storage buffer on every back end.
    bool is_packable() const { return !is_array && !is_complex(dtype) && words() <= 4; }
};

constexpr int max_array_items = 64;

/// The cell type with this GLSL name, if a field can have it.
std::optional<CellType> cell_type_named(std::string_view glsl);

/// Why no field can have the type of this name.
std::string cell_type_problem(const std::string& name);

/// The type with doubles in place of its floats.
CellType in_double_precision(const CellType& type);

/// The vec2 or dvec2 that kernels hold a complex number in. Any other type is returned as it is.
CellType as_real_parts(const CellType& type);

}  // namespace runnel
