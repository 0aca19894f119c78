#pragma once

#include "runnel/sketch/codegen/bound_pass.hpp"

/// The shape of the strips that sketch/passes/fused.comp cuts a grid into.
namespace runnel::strips {

constexpr int default_lines = 32;

int margin_of(const BoundPass& routine);
bool uses_shuffles(const State& state);
bool is_volume(const BoundPass& routine);
int lanes_of(const State& state, const BoundPass& routine);
int lines_of(const State& state, const BoundPass& routine);
/// Spoiled cells must not run the user's code.
bool needs_guard(const BoundPass& routine);
/// Every read is along one axis.
bool is_star(const BoundPass& routine);
/// The lines of a row that one thread sees.
int view_lines(const BoundPass& routine);
/// A vec3 is padded in shared memory, so it counts as four.
int words_per_cell(const BoundPass& routine);
int64_t strip_cells(const State& state, const BoundPass& routine, int depth);
int64_t strip_lines(const State& state, const BoundPass& routine, int depth);
/// The strips that cover one band.
int64_t strips_in_band(const State& state, const BoundPass& routine, int depth);
/// As sketch/passes/fused_exchange.glsl declares them.
int64_t shared_bytes(const State& state, const BoundPass& routine, int depth);
bool has_edges(const BoundPass& routine);
/// A column lies in another slot where the torus repeats it, but perhaps nothing depends on those.
bool has_fixed_slots(const BoundPass& routine);

}  // namespace runnel::strips
