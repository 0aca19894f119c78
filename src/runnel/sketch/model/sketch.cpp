#include "runnel/sketch/model/sketch.hpp"

#include <algorithm>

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

}  // namespace runnel
