#include "runnel/sketch/load/read_equations.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_boundary.hpp"
#include "runnel/sketch/load/read_field.hpp"

namespace runnel {
namespace {

constexpr std::string_view expression_keys = "rate start noise value";

EquationSpec read_equation(const TomlValue& entry, const TomlValue& root) {
    if (entry.type != TomlValue::Type::table)
        entry.reject(format_text("write an equation as {} = {{ rate = \"...\" }}", entry.name));
    entry.allow_only(
        {"rate", "start", "noise", "value", "boundary", "type", "storage", "file", "doc"});
    const auto expression = [&](std::string_view key) {
        const TomlValue* value = entry.find(key);
        return value != nullptr ? std::optional(read_expression(*value)) : std::nullopt;
    };
    EquationSpec equation{entry.name,          expression("rate"),
                          expression("start"), expression("noise"),
                          expression("value"), entry.find("boundary") != nullptr};
    const bool steps = equation.rate || equation.noise;
    if (equation.value && (steps || equation.start || entry.find("file") != nullptr))
        entry.reject("a field that has a value has no rate, start, noise or file");
    if (steps && root.find("time") == nullptr)
        entry.reject("an equation needs a time step, such as time = { dt = 0.01 }");
    return equation;
}

/// Reads the entry as one of `[fields]`, with `implied` as its type if that is given.
FieldSpec read_field_of(TomlValue entry, const EquationSpec& equation, Sketch& sketch,
                        const std::optional<std::string>& implied) {
    std::erase_if(entry.children,
                  [](const TomlValue& key) { return listed(expression_keys, key.name); });
    if (implied)
        entry.children.push_back({"type", entry.origin, TomlValue::Type::text, 0, *implied});
    // Such a value stands for its expression, so the grid's conditions are not its own.
    const Edges edges = sketch.grid.value().edges;
    if (equation.value && !equation.has_boundary) drop_faces(sketch.grid->edges);
    FieldSpec field = read_field(entry, sketch);
    sketch.grid->edges = edges;
    if ((equation.rate || equation.noise) && is_integer(field.type.dtype))
        entry.reject(format_text("'{}' holds integers, so it cannot have a rate", field.name));
    return field;
}

/// The types that the expressions call for, of the equations that state none. One type may settle
/// another, so this goes on until nothing changes. It works on a draft of the sketch, in which
/// nothing has a boundary and every metric is one number.
std::map<std::string, std::string> implied_types(const TomlValue& root, Sketch draft,
                                                 const std::vector<EquationSpec>& equations) {
    const TomlValue& table = root.at("equations");
    draft.time.emplace();
    draft.metrics = {{"dt"}};
    if (const auto* metrics = root.find("metrics")) {
        for (const TomlValue& entry : metrics->table()) draft.metrics.push_back({entry.name});
    }
    for (const TomlValue& entry : table.table()) {
        const TomlValue* type = entry.find("type");
        const std::optional<CellType> stated =
            cell_type_named(type != nullptr ? type->text() : "float");
        draft.fields.push_back({entry.name, entry.origin, stated.value_or(CellType{"float"}),
                                draft.grid.value().shape});
    }
    for (FieldSpec& field : draft.fields) field.edges = {};
    std::map<std::string, std::string> types;
    for (bool changed = true; changed;) {
        changed = false;
        for (const EquationSpec& equation : equations) {
            if (types.contains(equation.name) || table.at(equation.name).find("type") != nullptr)
                continue;
            const std::optional<std::string> type = implied_type(draft, equations, equation);
            if (!type) continue;
            find_named(draft.fields, equation.name)->type = cell_type_named(*type).value();
            types[equation.name] = *type;
            changed = true;
        }
    }
    return types;
}

}  // namespace

std::vector<EquationSpec> read_equations(const TomlValue& root, Sketch& sketch) {
    constexpr size_t max_equations = 200;
    const TomlValue* table = root.find("equations");
    if (table == nullptr) return {};
    if (!sketch.grid) table->reject("equations need a grid, such as grid = { shape = [128, 128] }");
    if (table->table().size() > max_equations)
        table->reject(format_text("a sketch has at most {} equations", max_equations));
    std::vector<EquationSpec> equations;
    for (const TomlValue& entry : table->table()) {
        if (find_named(sketch.fields, entry.name) != nullptr)
            entry.reject(format_text(
                "an equation declares its field, so '{}' is not in [fields] too", entry.name));
        equations.push_back(read_equation(entry, root));
    }
    const std::map<std::string, std::string> types = implied_types(root, sketch, equations);
    std::ptrdiff_t leading = 0;
    for (const EquationSpec& equation : equations) {
        const auto type = types.find(equation.name);
        FieldSpec field =
            read_field_of(table->at(equation.name), equation, sketch,
                          type != types.end() ? std::optional(type->second) : std::nullopt);
        sketch.fields.insert(
            equation.value ? sketch.fields.end() : sketch.fields.begin() + leading++,
            std::move(field));
    }
    return equations;
}

TimeMethod read_time_method(const TomlValue& root) {
    const TomlValue* time = root.find("time");
    const TomlValue* method = time != nullptr ? time->find("method") : nullptr;
    return method != nullptr ? static_cast<TimeMethod>(method->choice(time_method_names()))
                             : TimeMethod::euler;
}

StepEntries read_step_entries(const TomlValue& root) {
    StepEntries entries{{"step", root.origin, TomlValue::Type::list}};
    const TomlValue* list = root.find("step");
    if (list == nullptr) return entries;
    bool is_placed = false;
    for (const TomlValue& entry : list->list()) {
        const TomlValue* mark = entry.find("equations");
        if (mark == nullptr) {
            entries.passes.children.push_back(entry);
            continue;
        }
        entry.allow_only({"equations"});
        if (root.find("equations") == nullptr) mark->reject("the sketch has no [equations]");
        if (!mark->flag() || is_placed)
            mark->reject("the equations step once: write equations = true in one entry");
        entries.place_of_equations = entries.passes.children.size();
        is_placed = true;
    }
    return entries;
}

}  // namespace runnel
