#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runnel/core/dtype.hpp"

namespace runnel {

/// The type of one cell.
struct CellType {
    std::string glsl;
    DType dtype = DType::float32;
    int components = 1;
    /// The cell is an array such as `float[19]`, with an item for each component.
    bool is_array = false;

    int64_t bytes() const { return components * size_of(dtype); }
    int words() const { return static_cast<int>(bytes() / 4); }
};

constexpr int max_array_items = 64;

/// The cell type with this GLSL name, if a field can have it.
std::optional<CellType> cell_type_named(std::string_view glsl);

/// Why no field can have the type of this name.
std::string cell_type_problem(const std::string& name);

/// The type with doubles in place of its floats.
CellType in_double_precision(const CellType& type);

}  // namespace runnel
