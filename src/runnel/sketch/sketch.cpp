#include "runnel/sketch/sketch.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/embedded.hpp"
#include "runnel/sketch/sketch_files.hpp"

namespace runnel {

std::optional<CellType> cell_type_named(std::string_view glsl) {
    static const std::array<CellType, 7> types{{{"float", DType::float32},
                                                {"int", DType::int32},
                                                {"uint", DType::uint32},
                                                {"double", DType::float64},
                                                {"vec2", DType::float32, 2},
                                                {"vec3", DType::float32, 3},
                                                {"vec4", DType::float32, 4}}};
    for (int items = 2; items <= most_array_items; ++items) {
        const CellType array{"float[" + std::to_string(items) + "]", DType::float32, items, true};
        if (glsl == array.glsl) return array;
    }
    const auto* found = std::ranges::find(types, glsl, &CellType::glsl);
    return found == types.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::string> builtin_sketch_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(builtin_folder) && path.ends_with(manifest_name)) {
            names.push_back(std::filesystem::path(path).parent_path().filename());
        }
    }
    return names;
}

std::string short_name_of(const std::string& sketch) {
    std::filesystem::path path = std::filesystem::absolute(sketch).lexically_normal();
    if (!path.has_filename() || path.filename() == "sketch.toml") path = path.parent_path();
    return path.stem();
}

Sketch load_builtin_sketch(const std::string& name) {
    return SketchFiles::builtin(name).load();
}

Sketch load_sketch(const std::string& name) {
    return SketchFiles::find(name).load();
}

}  // namespace runnel
