#include "runnel/sketch/model/cell_type.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/named.hpp"

namespace runnel {

std::optional<CellType> cell_type_named(std::string_view glsl) {
    static const std::array<CellType, 8> types{{{"float", DType::float32},
                                                {"int", DType::int32},
                                                {"uint", DType::uint32},
                                                {"double", DType::float64},
                                                {"vec2", DType::float32, 2},
                                                {"vec3", DType::float32, 3},
                                                {"vec4", DType::float32, 4},
                                                {"dvec2", DType::float64, 2}}};
    for (int items = 2; items <= max_array_items; ++items) {
        const CellType array{"float[" + std::to_string(items) + "]", DType::float32, items, true};
        if (glsl == array.glsl) return array;
    }
    const auto* found = std::ranges::find(types, glsl, &CellType::glsl);
    return found == types.end() ? std::nullopt : std::optional(*found);
}

std::string cell_type_problem(const std::string& name) {
    if (name.ends_with(']'))
        return format_text("an array is float[2] to float[{}]", max_array_items);
    return unknown("type", name,
                   {"float", "int", "uint", "double", "vec2", "vec3", "vec4", "dvec2"});
}

CellType in_double_precision(const CellType& type) {
    if (type.dtype != DType::float32) return type;
    return cell_type_named(type.glsl == "float" ? "double" : "d" + type.glsl).value_or(type);
}

}  // namespace runnel
