#include "runnel/sketch/codegen/pair_slots.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/plan/pair_sums.hpp"

namespace runnel {
namespace {

/// The members of rn_Total, and where each lies among a total's words.
std::vector<Slots> members_of(const PairResult& result) {
    std::vector<Slots> members;
    int word = 0;
    for (const ScalarPart& scalar : result.scalars) {
        members.push_back({{"NAME", format_text("m{}", members.size())},
                           {"TYPE", scalar.glsl()},
                           {"FIRST", std::to_string(word)},
                           {"WORDS", std::to_string(scalar.words())}});
        word += scalar.words();
    }
    return members;
}

/// Each number of the fields that `other` has, and its words in the parts of a record.
std::vector<Slots> recorded_numbers(const BoundPass& pass, const PartnerRecord& record) {
    const auto word_at = [](int word) { return format_text("part{}[{}]", word / 4, word % 4); };
    std::vector<Slots> numbers;
    for (const FieldLayout& field : pass.others) {
        const CellType type = as_real_parts(field.type);
        const int words = type.words() / type.components;
        const bool is_scalar = type.components == 1 && !type.is_array;
        for (int index = 0; index < type.components; ++index) {
            const int first = record.first_words.at(field.name) + index * words;
            numbers.push_back({{"NAME", field.name},
                               {"INDEXED", is_scalar ? "" : format_text("[{}]", index)},
                               {"TYPE", std::string(info_of(type.dtype).glsl)},
                               {"LOWWORD", word_at(first)},
                               {"HIGHWORD", word_at(first + words - 1)}});
        }
    }
    return numbers;
}

}  // namespace

void add_pair_slots(const BoundPass& pass, const KernelPlan& kernel, Slots& slots, Lists& lists) {
    const bool is_compound = pass.total && pass.total->is_compound;
    lists["MEMBER"] = is_compound ? members_of(pass.total->result) : std::vector<Slots>{};
    const PartnerRecord record(pass);
    const bool has_records = reads_records(pass, kernel);
    lists["RECORDED"] = has_records ? recorded_numbers(pass, record) : std::vector<Slots>{};
    slots.insert({{"SPLITOTHERS", flag(pass.other_partition.is_split())},
                  {"RECORDS", flag(has_records)},
                  {"RECORDVECTORS", std::to_string(record.bound_words / 4)},
                  {"OWNFIRST", std::to_string(pass.partition.own.first)},
                  {"OWNCOUNT", std::to_string(pass.partition.own.count)},
                  {"IDS", flag(find_named(pass.nearby, "rn_ids") != nullptr)}});
    slots.insert({{"PAIRS", flag(pass.total.has_value())},
                  {"TOTAL", is_compound  ? "rn_Total"
                            : pass.total ? pass.total->result.glsl
                                         : ""},
                  {"COMPOUND", flag(is_compound)},
                  {"TOTALWORDS", std::to_string(pass.total ? pass.total->result.words() : 0)},
                  {"SLICES", std::to_string(slices_of(pass, kernel))},
                  {"TWOSETS", flag(!pass.other_set.empty())},
                  {"PARTNERS", std::to_string(pass.partners)},
                  {"NOOTHERS", flag(pass.others.empty())},
                  {"NEIGHBORS", flag(pass.kind == PassKind::neighbors)},
                  {"DIMENSIONS", std::to_string(pass.dimensions)},
                  {"POSITION", pass.position},
                  {"DOUBLEPOINTS", flag(pass.has_double_offsets)},
                  {"POINT", pass.has_double_offsets ? "dvec" : "vec"}});
}

}  // namespace runnel
