#include "runnel/sketch/sketch.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/embedded.hpp"
#include "runnel/io/file.hpp"
#include "runnel/sketch/manifest.hpp"
#include "runnel/sketch/named.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view builtin_folder = "assets/sketches/";
constexpr std::string_view manifest_name = "sketch.toml";

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::optional<std::string> read_from_disk(const std::string& path) {
    return is_file(path) ? std::optional(read_file(path)) : std::nullopt;
}

}  // namespace

std::optional<CellType> cell_type_named(std::string_view glsl) {
    static const std::array<CellType, 7> types{{{"float", DType::float32},
                                                {"int", DType::int32},
                                                {"uint", DType::uint32},
                                                {"double", DType::float64},
                                                {"vec2", DType::float32, 2},
                                                {"vec3", DType::float32, 3},
                                                {"vec4", DType::float32, 4}}};
    const auto* found = std::ranges::find(types, glsl, &CellType::glsl);
    return found == types.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::string> builtin_sketch_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(builtin_folder) && path.ends_with(manifest_name)) {
            names.push_back(fs::path(path).parent_path().filename());
        }
    }
    return names;
}

Sketch load_builtin_sketch(const std::string& name) {
    const std::string path = format_text("{}{}/{}", builtin_folder, name, manifest_name);
    if (!read_embedded(path)) {
        refuse("'{}' is not a sketch folder, a .toml file or a built-in sketch; {}", name,
               suggest(name, builtin_sketch_names()));
    }
    return read_manifest(path, read_embedded);
}

Sketch load_sketch(const std::string& name) {
    const fs::path inside = fs::path(name) / manifest_name;
    if (is_file(inside)) return read_manifest(inside.lexically_normal(), read_from_disk);
    if (is_file(name)) {
        if (lower_case(name).ends_with(".toml")) return read_manifest(name, read_from_disk);
        refuse("{} is not a sketch: give a folder that has a {}, or a .toml file", name,
               manifest_name);
    }
    std::error_code ignored;
    if (fs::is_directory(name, ignored) && std::ranges::count(builtin_sketch_names(), name) == 0) {
        refuse("the folder {} has no {}", name, manifest_name);
    }
    return load_builtin_sketch(name);
}

}  // namespace runnel
