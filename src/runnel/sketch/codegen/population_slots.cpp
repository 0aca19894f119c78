#include "runnel/sketch/codegen/population_slots.hpp"

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// Appends an entry for each number in a cell of the field, whose words start at `first_word`.
void add_scalars(const FieldLayout& field, int64_t first_word, std::vector<Slots>& scalars) {
    const CellType& type = field.type;
    const int words = type.words() / type.components;
    const bool is_scalar = type.components == 1 && !type.is_array;
    for (int index = 0; index < type.components; ++index) {
        scalars.push_back({{"NAME", field.name},
                           {"INDEXED", is_scalar ? "" : format_text("[{}]", index)},
                           {"TYPE", std::string(info_of(type.dtype).glsl)},
                           {"FIRST", std::to_string(first_word + int64_t{index} * words)},
                           {"WORDS", std::to_string(words)}});
    }
}

Slots ledger_slots(const Turnover& turnover) {
    return {{"SET", turnover.count.name},
            {"CAPACITY", std::to_string(turnover.capacity)},
            {"KILLS", flag(turnover.kills)},
            {"INHERITS", flag(turnover.inherits)},
            {"HASPARENTS", flag(turnover.parents.has_value())},
            {"FIRSTBIRTH", std::to_string(turnover.first_birth_tally())},
            {"TALLIES", std::to_string(turnover.tallies())},
            {"RECORDWORDS", std::to_string(turnover.record_words())}};
}

}  // namespace

void add_population_slots(const BoundPass& pass, const KernelPlan& kernel, const FieldSlots& fields,
                          Slots& slots, Lists& lists) {
    std::vector<Slots>& cleared = lists["CLEARED"];
    if (!pass.population.empty()) {
        for (const FieldLayout& field : pass.written) add_scalars(field, 0, cleared);
    }
    FieldLayouts in_child;
    bool spawns = false;
    for (const Turnover& turnover : pass.turnovers) {
        lists["LEDGER"].push_back(ledger_slots(turnover));
        std::vector<Slots>& staged = lists["STAGED_" + turnover.count.name];
        for (const FieldLayout& field : turnover.staged)
            add_scalars(field, turnover.word_of(field.name), staged);
        add_fields(in_child, turnover.staged);
        spawns |= turnover.parents.has_value();
    }
    lists["CHILD"] = fields.as_outputs(in_child);
    // Of several kernels that run update(), the first makes the entries.
    const bool sums_only = find_named(kernel.outputs, "rn_total") != nullptr;
    slots.insert(
        {{"LIVE", flag(!pass.population.empty())},
         {"POPULATION", pass.population},
         {"OTHERSLIVE", flag(pass.kind == PassKind::pairs && !pass.other_population.empty())},
         {"OTHERPOPULATION", pass.other_population},
         {"TURNOVER", flag(!pass.turnovers.empty())},
         {"SPAWNS", flag(spawns)},
         {"ENTERS", flag(!kernel.muted && !sums_only)}});
}

}  // namespace runnel
