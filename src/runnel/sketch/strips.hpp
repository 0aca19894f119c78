#pragma once

#include "runnel/sketch/routine.hpp"

/// The shape of the strips that sketch/fused.comp cuts a grid into.
namespace runnel::strips {

constexpr int usual_lines = 32;

int margin_of(const Routine& routine);
bool uses_shuffles(const State& state);
bool is_volume(const Routine& routine);
int lanes_of(const State& state, const Routine& routine);
int lines_of(const State& state, const Routine& routine);
/// Spoiled cells must not run the user's code.
bool needs_guard(const Routine& routine);
/// Every read is along one axis.
bool is_star(const Routine& routine);
/// The lines of a row that one thread sees.
int view_lines(const Routine& routine);
/// A vec3 is padded in shared memory, so it counts as four.
int words_per_cell(const Routine& routine);
int64_t strip_cells(const State& state, const Routine& routine, int depth);
int64_t strip_lines(const State& state, const Routine& routine, int depth);
/// The strips that cover one band.
int64_t strips_in_band(const State& state, const Routine& routine, int depth);
/// As sketch/fused_exchange.glsl declares them.
int64_t shared_bytes(const State& state, const Routine& routine, int depth);
bool has_edges(const Routine& routine);
/// A column lies in another slot where the torus repeats it, but perhaps nothing depends on those.
bool has_fixed_slots(const Routine& routine);

}  // namespace runnel::strips
