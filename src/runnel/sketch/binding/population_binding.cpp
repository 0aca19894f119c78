#include "runnel/sketch/binding/population_binding.hpp"

#include <algorithm>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// The name of the field's population; empty if it has none.
std::string population_name(const Sketch& sketch, const std::string& field) {
    const PopulationSpec* population = population_of(sketch, field);
    return population != nullptr ? population->name : "";
}

/// Refuses a field whose rows do not move with those of `population`, or move when they do not.
void require_same_rows(const SourceLine& line, const Sketch& sketch, const std::string& field,
                       const std::string& population, std::string_view user) {
    const std::string own = population_name(sketch, field);
    if (own == population) return;
    if (own.empty()) {
        throw_input_error(line,
                          "{0} the live {1}, whose rows move as they die, and '{2}' is not among "
                          "their fields; list it in [particles.{1}]",
                          user, population, field);
    }
    throw_input_error(line,
                      "'{0}' has a row for each of the live {1}, and {2} {3}; read it with "
                      "{0}.at(...), or name it as `over` or `others`",
                      field, own, user,
                      population.empty() ? "other cells" : "the live " + population);
}

void bind_other_population(BoundPass& pass, const PlanInputs& inputs) {
    pass.other_population =
        pass.other_set.empty() ? pass.population : population_name(inputs.sketch, pass.other_set);
    for (const auto& [name, line] : pass.code.read_of_others)
        require_same_rows(line, inputs.sketch, name, pass.other_population, "other ranges over");
    if (pass.other_population.empty()) return;
    // A cell list leaves out the dead.
    add_fields(pass.kind == PassKind::pairs ? pass.anywhere : pass.live_counts,
               {inputs.field(pass.other_population)});
}

void stage_fields(BoundPass& pass, Turnover& turnover) {
    for (const FieldLayout& field : turnover.fields) {
        const bool changes = find_named(pass.written, field.name) != nullptr ||
                             find_named(pass.scattered, field.name) != nullptr;
        if (!pass.code.set_in_child.contains(field.name) && !(turnover.inherits && changes))
            continue;
        turnover.staged.push_back(field);
        if (!turnover.inherits) continue;
        add_fields(pass.nearby, {field});
        pass.code.offsets[field.name].insert(Offsets{0, 0, 0});
    }
}

Turnover turnover_of(BoundPass& pass, const PlanInputs& inputs, const CodePassSpec& body,
                     const PopulationSpec& population) {
    Turnover turnover{.count = inputs.field(population.name),
                      .capacity = inputs.field(population.fields.front()).grid.cells(),
                      .kills = body.kills && population.name == pass.population,
                      .inherits = population.name == pass.population};
    const NameSet measured = fields_written_by(inputs.sketch.measure);
    for (const std::string& name : population.fields) {
        if (!measured.contains(name)) {
            turnover.fields.push_back(inputs.field(name));
        } else if (pass.code.set_in_child.contains(name)) {
            throw_input_error(pass.code.set_in_child.at(name),
                              "a [[measure]] pass writes '{}', so a child cannot be given it",
                              name);
        }
    }
    if (std::ranges::count(body.spawns, population.name) > 0) {
        turnover.parents = pass.grid.cells();
        stage_fields(pass, turnover);
    }
    if (4 * turnover.ledger_words() > window_bytes(inputs.device)) {
        throw_input_error(pass.origin,
                          "'{}' needs {} to note the births and deaths of {} {}, and a storage "
                          "block on this device holds {}; lower the capacity",
                          pass.name, describe_bytes(4 * turnover.ledger_words()), turnover.capacity,
                          population.name, describe_bytes(window_bytes(inputs.device)));
    }
    return turnover;
}

}  // namespace

void bind_to_population(BoundPass& pass, const PlanInputs& inputs, const std::string& field) {
    pass.population = population_name(inputs.sketch, field);
    const std::string user = format_text("'{}' runs over", pass.name);
    for (const FieldLayout& nearby : pass.nearby) {
        const auto use = pass.code.read_nearby.find(nearby.name);
        const bool is_read = use != pass.code.read_nearby.end();
        if (pass.code.own_names.contains(nearby.name) && nearby.name != pass.position &&
            find_named(pass.written, nearby.name) == nullptr) {
            continue;
        }
        require_same_rows(is_read ? use->second : SourceLine{.origin = pass.origin}, inputs.sketch,
                          nearby.name, pass.population, user);
    }
    if (!pass.population.empty()) add_fields(pass.anywhere, {inputs.field(pass.population)});
}

void bind_populations(BoundPass& pass, const PlanInputs& inputs, const PassSpec& spec) {
    const CodePassSpec& body = *spec.as<CodePassSpec>();
    bind_to_population(pass, inputs, spec.writes.empty() ? body.over_field : spec.writes.front());
    if (sums_pairs(body.kind)) bind_other_population(pass, inputs);
    for (const std::string& name : body.scatters) {
        if (const PopulationSpec* target = population_of(inputs.sketch, name))
            add_fields(pass.live_counts, {inputs.field(target->name)});
    }
    for (const PopulationSpec& population : inputs.sketch.populations) {
        if ((body.kills && population.name == pass.population) ||
            std::ranges::count(body.spawns, population.name) > 0) {
            pass.turnovers.push_back(turnover_of(pass, inputs, body, population));
        }
    }
}

}  // namespace runnel
