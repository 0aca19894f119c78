#include "runnel/sketch/run/field_geometry.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

bool has_column(const FieldSpec& field, size_t index, std::string_view name) {
    return index < field.columns.size() && lower_case(field.columns[index]) == name;
}

/// The fields that hold particles' positions, the likeliest first.
std::vector<const FieldSpec*> position_fields(const Sketch& sketch) {
    std::vector<std::string> names;
    if (sketch.view.particles) names.push_back(sketch.view.field);
    if (sketch.view.markers) names.push_back(sketch.view.markers->positions);
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        if (const auto* search = pass.as<NeighborsPassSpec>())
            names.insert(names.end(), {search->position, search->listed_position()});
    });
    for (const FieldSpec& field : sketch.fields) {
        if (has_column(field, 0, "x") && has_column(field, 1, "y")) names.push_back(field.name);
    }
    std::vector<const FieldSpec*> fields;
    for (const std::string& name : names) {
        const FieldSpec& field = require_named(sketch.fields, name, "field");
        if (field.shape.size() == 1 && !field.is_scratch && !is_complex(field.type.dtype))
            fields.push_back(&field);
    }
    return fields;
}

/// The field that places this one's rows; null if they are not particles. Lengths that are equal
/// only by chance do not count.
const FieldSpec* positions_for(const Sketch& sketch, const FieldSpec& field) {
    const std::vector<const FieldSpec*> fields = position_fields(sketch);
    if (std::ranges::count(fields, &field) > 0) return &field;
    const auto found = std::ranges::find_if(fields, [&](const FieldSpec* other) {
        return field.shape.size() == 1 && field.shape[0].text() == other->shape[0].text() &&
               population_of(sketch, field.name) == population_of(sketch, other->name);
    });
    return found != fields.end() ? *found : nullptr;
}

/// How many of the field's components are coordinates.
int coordinates_in(const FieldSpec& field) {
    const bool is_flat = has_column(field, 1, "y") && !has_column(field, 2, "z");
    return std::min(field.type.components, is_flat ? 2 : 3);
}

}  // namespace

ArrayGeometry geometry_of(SketchRun& run, const std::string& field) {
    const Sketch& sketch = run.sketch();
    const FieldSpec& spec = require_visible_field(sketch, field);
    ArrayGeometry geometry{.axes = static_cast<int>(spec.shape.size()),
                           .has_members = !run.sweep().empty(),
                           .columns = spec.columns};
    if (const PopulationSpec* population = population_of(sketch, field))
        geometry.set = population->name;
    if (const FieldSpec* positions = positions_for(sketch, spec)) {
        geometry.positions = {run.parts_of(positions->name), coordinates_in(*positions),
                              positions == &spec};
    }
    if (!sketch.grid || sketch.grid->shape.size() != spec.shape.size()) return geometry;
    const auto value_of = [&](const Formula& formula) {
        const double value = evaluate(formula, run.params());
        for (int64_t member = 1; member < run.members(); ++member)
            geometry.differs_by_member |= evaluate(formula, run.member_params(member)) != value;
        return value;
    };
    std::ranges::transform(sketch.grid->spacing, geometry.spacing.begin(), value_of);
    std::ranges::transform(sketch.grid->origin, geometry.origin.begin(), value_of);
    return geometry;
}

}  // namespace runnel
