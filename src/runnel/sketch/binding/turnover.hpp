#pragma once

#include "runnel/sketch/binding/plan_inputs.hpp"

namespace runnel {

/// The births and deaths that one pass makes in one population. Its kernel enters them in a
/// ledger, a buffer of words that has, in this order:
///
/// - if it kills, 1 or 0 for each row, by whether that particle lives on;
/// - if it spawns, the number of children of each of the pass's cells;
/// - the number of children in all;
/// - a record for each child, in any order: its parent's cell, its place among that parent's
///   children, and its `staged` fields.
struct Turnover {
    /// The field that has the population's name and live count.
    FieldLayout count;
    int64_t capacity = 0;
    /// The cells of the pass, if it spawns in this population.
    std::optional<int64_t> parents;
    bool kills = false;
    /// The pass runs over this population, so a child starts as a copy of its parent.
    bool inherits = false;
    /// The population's fields, without those that are measured.
    FieldLayouts fields;
    /// Those of them whose values for a child cannot be found once the pass has run.
    FieldLayouts staged;

    int64_t first_birth_tally() const { return kills ? capacity : 0; }
    int64_t tallies() const { return first_birth_tally() + parents.value_or(0); }
    /// Where a staged field starts in a record. For any other name, the length of a record.
    int64_t word_of(std::string_view field) const {
        int64_t word = 2;
        for (const FieldLayout& earlier : staged) {
            if (earlier.name == field) break;
            word += earlier.type.words();
        }
        return word;
    }
    int64_t record_words() const { return word_of(""); }
    int64_t ledger_words() const {
        return tallies() + 1 + (parents ? capacity * record_words() : 0);
    }
};

}  // namespace runnel
