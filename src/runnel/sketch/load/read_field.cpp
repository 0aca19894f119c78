#include "runnel/sketch/load/read_field.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

/// In the order of Edge::Kind.
const Names edge_kind_names{"clamp", "wrap", "mirror"};

Edge read_edge(const TomlValue& side, const Names& params) {
    const auto kind = std::ranges::find(edge_kind_names, side.text_value);
    if (kind != edge_kind_names.end()) {
        return {.kind = static_cast<Edge::Kind>(kind - edge_kind_names.begin()), .stated = true};
    }
    if (side.type == TomlValue::Type::text && name_problem(side.text_value).empty()) {
        side.choice(concatenated(edge_kind_names, params));
    }
    return {Edge::Kind::constant, side.formula(params), true};
}

void read_boundary(const TomlValue& boundary, FieldSpec& field, const Names& params) {
    Names axes{"x", "y", "z"};
    axes.resize(field.shape.size());
    const bool by_axis = boundary.type == TomlValue::Type::table;
    if (by_axis) boundary.allow_only(axes);
    for (size_t axis = 0; axis < axes.size(); ++axis) {
        const TomlValue* sides = by_axis ? boundary.find(axes[axis]) : &boundary;
        if (sides == nullptr) continue;
        auto& [low, high] = field.edges.at(axis);
        if (sides->type != TomlValue::Type::list) {
            low = high = read_edge(*sides, params);
            continue;
        }
        if (!by_axis || sides->children.size() != 2) {
            sides->reject("give the two sides of an axis as boundary = { x = [low, high] }");
        }
        low = read_edge(sides->children[0], params);
        high = read_edge(sides->children[1], params);
        if ((low.kind == Edge::Kind::wrap) != (high.kind == Edge::Kind::wrap)) {
            sides->reject("an axis wraps on both sides or on neither");
        }
    }
}

void read_storage(const TomlValue& storage, FieldSpec& field, const Sketch& sketch) {
    Names options{"full", "half"};
    for (const ParamSpec& param : sketch.params) {
        if (std::ranges::is_permutation(param.choices, Names{"full", "half"}))
            options.push_back(param.name);
    }
    const size_t chosen = storage.choice(options);
    if (chosen == 0) return;
    if (field.type.dtype != DType::float32) {
        storage.reject(format_text("only floats can be stored as halves, and '{}' holds {}",
                                   field.name, field.type.glsl));
    }
    field.half_when = Formula{1};
    if (chosen == 1) return;
    const ParamSpec& param = *find_named(sketch.params, options[chosen]);
    TomlValue test = storage;
    test.text_value = format_text("{} == {}", param.name, param.choices[0] == "half" ? 0 : 1);
    field.half_when = test.formula({param.name});
}

}  // namespace

FieldSpec read_field(const TomlValue& entry, const Sketch& sketch) {
    check_name(entry.name, entry.origin, "field");
    if (find_named(sketch.params, entry.name) != nullptr) {
        entry.reject(format_text("'{}' is already a param", entry.name));
    }
    entry.allow_only({"type", "shape", "boundary", "storage", "columns", "file", "doc"});
    const TomlValue& type_name = entry.at("type");
    const std::optional<CellType> type = cell_type_named(type_name.text());
    if (!type) type_name.reject(cell_type_problem(type_name.text()));
    FieldSpec field{entry.name, entry.origin, *type};
    field.doc = entry.text_or_empty("doc");
    field.shape = read_shape(entry.at("shape"), sketch);
    if (const auto* columns = entry.find("columns")) field.columns = columns->texts();
    if (const auto* boundary = entry.find("boundary")) {
        read_boundary(*boundary, field, names_of(sketch.params));
    }
    if (const auto* storage = entry.find("storage")) read_storage(*storage, field, sketch);
    return field;
}

std::vector<Formula> read_shape(const TomlValue& list, const Sketch& sketch) {
    const Names params = names_of(sketch.params);
    std::vector<Formula> shape;
    for (const TomlValue& axis : list.list()) shape.push_back(axis.formula(params));
    if (shape.empty() || shape.size() > 3) list.reject("a shape has 1 to 3 axes");
    return shape;
}

const FieldSpec& field_named_by(const TomlValue& name, const Sketch& sketch) {
    const FieldSpec* field = find_named(sketch.fields, name.text());
    if (field == nullptr) name.reject(unknown("field", name.text(), names_of(sketch.fields)));
    return *field;
}

}  // namespace runnel
