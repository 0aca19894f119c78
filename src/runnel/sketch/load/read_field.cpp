#include "runnel/sketch/load/read_field.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_boundary.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

void read_storage(const TomlValue& storage, FieldSpec& field, const Sketch& sketch) {
    Names options{"full", "half"};
    for (const ParamSpec& param : sketch.params) {
        if (std::ranges::is_permutation(param.choices, Names{"full", "half"}))
            options.push_back(param.name);
    }
    const size_t chosen = storage.choice(options);
    if (chosen == 0) return;
    // Precision overrides a choice of halves, so that one line widens any sketch.
    if (sketch.in_doubles && field.type.dtype == DType::float64) return;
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

CellType read_type(const TomlValue& entry, const Sketch& sketch) {
    std::optional<CellType> type = cell_type_named("float");
    if (!sketch.grid || entry.find("type") != nullptr) {
        const TomlValue& name = entry.at("type");
        type = cell_type_named(name.text());
        if (!type) name.reject(cell_type_problem(name.text()));
    }
    return sketch.in_doubles ? in_double_precision(type.value()) : type.value();
}

}  // namespace

FieldSpec read_field(const TomlValue& entry, const Sketch& sketch) {
    check_name(entry.name, entry.origin, "field");
    if (find_named(sketch.params, entry.name) != nullptr) {
        entry.reject(format_text("'{}' is already a param", entry.name));
    }
    entry.allow_only({"type", "shape", "boundary", "storage", "columns", "file", "doc"});
    FieldSpec field{entry.name, entry.origin, read_type(entry, sketch)};
    field.doc = entry.text_or_empty("doc");
    const bool has_grid_shape = sketch.grid && entry.find("shape") == nullptr;
    field.shape = has_grid_shape ? sketch.grid->shape : read_shape(entry.at("shape"), sketch);
    if (const auto* columns = entry.find("columns")) field.columns = columns->texts();
    read_field_boundary(entry.find("boundary"), field, sketch);
    if (const auto* storage = entry.find("storage")) read_storage(*storage, field, sketch);
    return field;
}

std::vector<Formula> read_shape(const TomlValue& list, const Sketch& sketch) {
    const Names params = visible_param_names(sketch);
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
