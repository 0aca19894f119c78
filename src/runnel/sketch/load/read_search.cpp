#include "runnel/sketch/load/read_search.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/model/generated.hpp"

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

const FieldSpec& positions_named_by(const TomlValue& name, const Sketch& sketch) {
    const FieldSpec& field = field_named_by(name, sketch);
    const CellType& type = field.type;
    if (field.shape.size() != 1 || type.components == 1 || type.is_array || is_integer(type.dtype))
        name.reject(
            "positions are a field of vec2, vec3 or vec4 with one axis, or of dvec2 to dvec4");
    return field;
}

}  // namespace

NeighborsPassSpec read_search(const TomlValue& entry, const Sketch& sketch) {
    const FieldSpec& field = positions_named_by(entry.at("position"), sketch);
    if (find_named(sketch.fields, "other_offset") != nullptr ||
        find_named(sketch.params, "other_offset") != nullptr) {
        entry.reject(
            "a neighbors pass gives 'other_offset' its own meaning; rename that param or field");
    }
    const std::vector<std::string> params = visible_param_names(sketch);
    NeighborsPassSpec search{{}, field.name, entry.at("cutoff").formula(params)};
    const size_t axes = std::min(3, field.type.components);
    if (const TomlValue* others = entry.find("others")) {
        const size_t other_axes = std::min(3, positions_named_by(*others, sketch).type.components);
        if (other_axes != axes) {
            others->reject(format_text("'{}' has positions in {} dimensions, and '{}' in {}",
                                       field.name, axes, others->text(), other_axes));
        }
    }
    const TomlValue* periodic = entry.find("periodic");
    for (size_t axis = 0; axis < axes; ++axis) {
        search.box.at(axis) = for_axis(entry.at("box"), axis, axes).formula(params);
        search.periodic.at(axis) = periodic != nullptr && for_axis(*periodic, axis, axes).flag();
    }
    return search;
}

}  // namespace runnel
