#include "runnel/sketch/codegen/pair_slots.hpp"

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

}  // namespace

void add_pair_slots(const BoundPass& pass, const KernelPlan& kernel, Slots& slots, Lists& lists) {
    const bool is_compound = pass.total && pass.total->is_compound;
    lists["MEMBER"] = is_compound ? members_of(pass.total->result) : std::vector<Slots>{};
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
