#include "runnel/sketch/equations/scratch.hpp"

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

std::string key_of(const Edges& edges) {
    std::string key;
    for (const auto& sides : edges) {
        for (const Edge& edge : sides)
            key += format_text("{} {};", static_cast<int>(edge.kind), edge.value.text());
    }
    return key;
}

CellType scratch_type(int components, bool in_doubles) {
    const CellType type =
        cell_type_named(components == 1 ? "float" : format_text("vec{}", components)).value();
    return in_doubles ? in_double_precision(type) : type;
}

}  // namespace

std::vector<FieldSpec> lay_out_scratch(EquationSystem& system,
                                       const std::vector<ScratchVariable>& variables, bool packs,
                                       bool in_doubles) {
    constexpr int max_components = 4;
    std::vector<FieldSpec> fields;
    // The field that still has room, by role and by what its variables share.
    std::map<std::pair<std::string, std::string>, size_t> open;
    std::map<std::string, int> names;
    for (const ScratchVariable& scratch : variables) {
        Variable& variable = system.variable(scratch.variable);
        // The equations' own code sees to the conditions at faces.
        Edges edges = variable.edges;
        drop_faces(edges);
        const std::pair key{scratch.role, !packs                   ? scratch.owner
                                          : scratch.has_neighbours ? key_of(edges)
                                                                   : ""};
        const std::string quoted = format_text("'{}'", scratch.equation);
        if (open.contains(key) && fields[open.at(key)].type.components < max_components) {
            CellType& type = fields[open.at(key)].type;
            type = scratch_type(type.components + 1, in_doubles);
            std::string& doc = fields[open.at(key)].doc;
            if (doc.find(quoted) == std::string::npos) doc += " or " + quoted;
        } else {
            const std::string stem = scratch.owner + "_" + scratch.role;
            const int count = ++names[stem];
            open[key] = fields.size();
            fields.push_back(
                {.name = system.unused_name(count == 1 ? stem : format_text("{}{}", stem, count)),
                 .origin = scratch.origin,
                 .type = scratch_type(1, in_doubles),
                 .shape = system.sketch().grid.value().shape,
                 .edges = edges,
                 .doc = "a part of the equation of " + quoted,
                 .is_scratch = true});
        }
        variable.field = fields[open.at(key)].name;
        variable.component = fields[open.at(key)].type.components - 1;
    }
    for (const ScratchVariable& scratch : variables) {
        Variable& variable = system.variable(scratch.variable);
        variable.type = find_named(fields, variable.field)->type;
    }
    return fields;
}

}  // namespace runnel
