#pragma once

#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// Adds up the totals that each rank has summed over its own others. Every rank does so in the
/// order of the ranks, so that their copies have the same bits.
void join_totals(State& state, const PairResult& result, int64_t slices, Field& totals);

}  // namespace runnel
