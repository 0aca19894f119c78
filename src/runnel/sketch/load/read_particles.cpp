#include "runnel/sketch/load/read_particles.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

void add_member(const TomlValue& name, const Sketch& sketch, PopulationSpec& population) {
    const FieldSpec& field = field_named_by(name, sketch);
    if (field.shape.size() != 1 || find_named(sketch.populations, field.name) != nullptr)
        name.reject("particles have fields of one axis, with a row for each");
    if (const PopulationSpec* owner = population_of(sketch, field.name))
        name.reject(format_text("'{}' is already a field of '{}'", field.name, owner->name));
    population.fields.push_back(field.name);
    const FieldSpec& first = require_named(sketch.fields, population.fields.front(), "field");
    if (field.shape[0].text() != first.shape[0].text()) {
        name.reject(format_text(
            "the length of these fields is the capacity, so they need the same shape, but '{}' has "
            "[{}] and '{}' has [{}]",
            first.name, first.shape[0].text(), field.name, field.shape[0].text()));
    }
}

void read_population(const TomlValue& entry, Sketch& sketch) {
    check_name(entry.name, entry.origin, "set of particles");
    if (find_named(sketch.params, entry.name) != nullptr ||
        find_named(sketch.fields, entry.name) != nullptr) {
        entry.reject(format_text("'{}' is already a param or field", entry.name));
    }
    entry.allow_only({"fields", "alive"});
    PopulationSpec& population =
        sketch.populations.emplace_back(PopulationSpec{entry.name, entry.origin});
    for (const TomlValue& name : entry.at("fields").list()) add_member(name, sketch, population);
    if (population.fields.empty()) entry.at("fields").reject("particles need a field");
    const TomlValue* alive = entry.find("alive");
    population.alive = alive != nullptr
                           ? alive->formula(visible_param_names(sketch))
                           : require_named(sketch.fields, population.fields[0], "field").shape[0];
    sketch.fields.push_back({.name = entry.name,
                             .origin = entry.origin,
                             .type = cell_type_named("int").value(),
                             .shape = {Formula{1}},
                             .doc = "How many of these particles are alive"});
    sketch.metrics.push_back({entry.name, entry.origin, Reduction::max, entry.name});
}

void read_others(const TomlValue& others, const Sketch& sketch, CodePassSpec& body) {
    if (!sums_pairs(body.kind)) others.reject("only a pairs or neighbors pass has others");
    const FieldSpec& field = field_named_by(others, sketch);
    if (field.shape.size() != 1) others.reject("the others are a field of one axis");
    const PopulationSpec* named = find_named(sketch.populations, field.name);
    body.others = named != nullptr ? named->fields.front() : field.name;
}

void read_spawns(const TomlValue& spawns, const Sketch& sketch, CodePassSpec& body) {
    for (const TomlValue& name : spawns.list()) {
        if (find_named(sketch.populations, name.text()) == nullptr)
            name.reject(unknown("set of [particles]", name.text(), names_of(sketch.populations)));
        if (std::ranges::count(body.spawns, name.text()) == 0) body.spawns.push_back(name.text());
    }
    if (find_named(sketch.fields, "child") != nullptr ||
        find_named(sketch.params, "child") != nullptr ||
        find_named(sketch.metrics, "child") != nullptr) {
        spawns.reject(
            "a pass that spawns gives 'child' its own meaning; rename that param, field or metric");
    }
}

void check_population_use(const PassSpec& pass, const Sketch& sketch) {
    const auto* code = pass.as<CodePassSpec>();
    for (const std::string& name :
         code != nullptr ? concatenated(pass.writes, code->scatters) : pass.writes) {
        if (find_named(sketch.populations, name) == nullptr) continue;
        throw_input_error(pass.origin,
                          "'{}' counts the live particles, so only spawn() and die() change it; "
                          "name their fields here",
                          name);
    }
    const auto* op = pass.as<OpPassSpec>();
    if (op == nullptr) return;
    for (const std::string& name : concatenated(op->inputs, pass.writes)) {
        const PopulationSpec* population = population_of(sketch, name);
        if (population == nullptr) continue;
        throw_input_error(pass.origin,
                          "an op takes whole fields, and only some rows of '{}' hold live {}", name,
                          population->name);
    }
}

}  // namespace

void read_populations(const TomlValue& table, Sketch& sketch) {
    for (const TomlValue& entry : table.table()) read_population(entry, sketch);
}

const std::vector<std::string>& particle_keys() {
    static const std::vector<std::string> keys{"others", "spawns", "kills"};
    return keys;
}

void read_particle_keys(const TomlValue& entry, const Sketch& sketch, PassSpec& pass) {
    auto* search = std::get_if<NeighborsPassSpec>(&pass.body);
    CodePassSpec& body = search != nullptr ? *search : std::get<CodePassSpec>(pass.body);
    if (const TomlValue* others = entry.find("others")) read_others(*others, sketch, body);
    const TomlValue* over = entry.find("over");
    if (over != nullptr && over->type == TomlValue::Type::text) {
        const PopulationSpec* named = find_named(sketch.populations, over->text());
        body.over_field = named != nullptr ? named->fields.front() : over->text();
        body.over = require_named(sketch.fields, body.over_field, "field").shape;
    }
    if (const TomlValue* spawns = entry.find("spawns")) read_spawns(*spawns, sketch, body);
    if (const TomlValue* kills = entry.find("kills")) {
        body.kills = kills->flag();
        const std::string& own = pass.writes.empty() ? body.over_field : pass.writes.front();
        if (body.kills && population_of(sketch, own) == nullptr)
            kills->reject("a pass that kills runs over the fields of a set of [particles]");
    }
    if (is_raw(body.kind) && (body.kills || !body.spawns.empty()))
        entry.reject("a raw pass cannot spawn or kill; use a map");
}

void complete_populations(Sketch& sketch) {
    for (const PopulationSpec& population : sketch.populations) {
        if (std::ranges::count(sketch.metrics, population.name, &MetricSpec::name) == 1) continue;
        throw_input_error(population.origin,
                          "the metric '{}' counts these particles; rename the other one",
                          population.name);
    }
    visit_all_passes(sketch, [&](const PassSpec& pass) { check_population_use(pass, sketch); });
    if (sketch.brush) check_population_use(sketch.brush->pass, sketch);
    for (const PassSpec* pass : leaf_passes(sketch.measure)) {
        const auto* code = pass->as<CodePassSpec>();
        if (code == nullptr || (!code->kills && code->spawns.empty())) continue;
        throw_input_error(pass->origin,
                          "a [[measure]] pass runs only when it is looked at, so it cannot spawn "
                          "or kill");
    }
}

}  // namespace runnel
