#pragma once

#include "runnel/sketch/plan/fusion_candidate.hpp"

// Whether a fused kernel would be faster than its passes one by one, and compile in good time.

namespace runnel {

/// Below this many cells, the time of launches matters, and a kernel that takes many seconds to
/// compile is never repaid.
constexpr int64_t large_grid_cells = int64_t{1} << 22;
/// The greatest depth on a smaller grid.
constexpr int shallow_depth = 4;
/// The depth at which large 3-D strips beat small ones.
constexpr int large_strip_depth = 4;

bool compiles_quickly(const FusionCandidate& fusion, int depth);
/// Past this bound, a kernel could take minutes to compile.
bool compiles_at_all(const FusionCandidate& fusion, int depth);
bool is_profitable(const FusionCandidate& fusion, int depth);
/// Whether arithmetic sets the pace at this depth, so that a greater one only adds to the halo.
bool is_deep_enough(const FusionCandidate& fusion, int depth);
/// Why the least depth is not profitable.
std::string drawback_of(const FusionCandidate& fusion);

/// Whether the grid is too small for a GPU's memory to set the pace, so that the next applies.
bool is_short_of_work(const FusionCandidate& fusion);
/// A rough time for one round on such a grid, only good for comparing depths and slots.
double seconds_per_round(const FusionCandidate& fusion, int depth);

/// The values of the FusedForm's members, and the unrolling that `runnel tune` may try.
bool splits_edges(const FusionCandidate& fusion, int depth);
int unrolled_rows(const FusionCandidate& fusion, int depth);
int max_unrolled_rows(const FusionCandidate& fusion, int depth);

}  // namespace runnel
