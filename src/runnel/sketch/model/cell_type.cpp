#include "runnel/sketch/model/cell_type.hpp"

#include <algorithm>
#include <vector>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// The types that are not arrays.
const std::vector<CellType>& plain_cell_types() {
    static const std::vector<CellType> types = [] {
        std::vector<CellType> all;
        for (const auto& [scalar, prefix, dtype] : {std::tuple{"float", "", DType::float32},
                                                    {"double", "d", DType::float64},
                                                    {"int", "i", DType::int32},
                                                    {"uint", "u", DType::uint32}}) {
            all.push_back({scalar, dtype});
            for (int components = 2; components <= 4; ++components)
                all.push_back({format_text("{}vec{}", prefix, components), dtype, components});
        }
        all.push_back({"complex", DType::complex64});
        all.push_back({"dcomplex", DType::complex128});
        return all;
    }();
    return types;
}

CellType array_cell_type(DType dtype, int items) {
    return {format_text("{}[{}]", info_of(dtype).glsl, items), dtype, items, true};
}

}  // namespace

std::optional<CellType> cell_type_named(std::string_view glsl) {
    for (const DType dtype : {DType::float32, DType::float64}) {
        for (int items = 2; items <= max_array_items && glsl.ends_with(']'); ++items) {
            if (CellType array = array_cell_type(dtype, items); glsl == array.glsl) return array;
        }
    }
    const std::vector<CellType>& types = plain_cell_types();
    const auto found = std::ranges::find(types, glsl, &CellType::glsl);
    return found == types.end() ? std::nullopt : std::optional(*found);
}

std::string cell_type_problem(const std::string& name) {
    if (name.ends_with(']')) {
        return format_text("an array is float[2] to float[{0}], or double[2] to double[{0}]",
                           max_array_items);
    }
    std::vector<std::string> names;
    for (const CellType& type : plain_cell_types()) names.push_back(type.glsl);
    return unknown("type", name, names);
}

CellType in_double_precision(const CellType& type) {
    if (real_dtype(type.dtype) != DType::float32) return type;
    if (type.is_array) return array_cell_type(DType::float64, type.components);
    return cell_type_named(type.glsl == "float" ? "double" : "d" + type.glsl).value();
}

CellType as_real_parts(const CellType& type) {
    if (!is_complex(type.dtype)) return type;
    return {std::string(info_of(type.dtype).glsl), real_dtype(type.dtype), 2};
}

}  // namespace runnel
