#include "runnel/sketch/load/read_search.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"

namespace runnel {
namespace {

/// A lone value serves every axis.
const TomlValue& for_axis(const TomlValue& setting, size_t axis, size_t axes) {
    if (setting.type != TomlValue::Type::list) return setting;
    if (setting.children.size() != axes) {
        setting.reject(
            format_text("the positions have {0} axes, so '{1}' is one value or a list of {0}", axes,
                        setting.name));
    }
    return setting.children[axis];
}

}  // namespace

NeighborsPassSpec read_search(const TomlValue& entry, const Sketch& sketch) {
    const TomlValue& name = entry.at("position");
    const FieldSpec& field = field_named_by(name, sketch);
    if (field.shape.size() != 1 || !field.type.glsl.starts_with("vec")) {
        name.reject("positions are a field of vec2, vec3 or vec4 with one axis");
    }
    if (find_named(sketch.fields, "other_offset") != nullptr ||
        find_named(sketch.params, "other_offset") != nullptr) {
        entry.reject(
            "a neighbors pass gives 'other_offset' its own meaning; rename that param or field");
    }
    const std::vector<std::string> params = names_of(sketch.params);
    NeighborsPassSpec search{{}, field.name, entry.at("cutoff").formula(params)};
    const size_t axes = std::min(3, field.type.components);
    const TomlValue* periodic = entry.find("periodic");
    for (size_t axis = 0; axis < axes; ++axis) {
        search.box.at(axis) = for_axis(entry.at("box"), axis, axes).formula(params);
        search.periodic.at(axis) = periodic != nullptr && for_axis(*periodic, axis, axes).flag();
    }
    return search;
}

}  // namespace runnel
