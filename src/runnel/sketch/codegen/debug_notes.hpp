#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"
#include "runnel/sketch/state/state.hpp"

// The host's side of sketch/codegen/debug.glsl.

namespace runnel {

/// The size of the record that holds the notes.
int64_t debug_record_words();
/// Adds the slots and lists that the template needs.
void add_debug_lists(Slots& slots, Lists& lists);

/// Waits for one run of a kernel, and moves its lines into the state's log. Throws its fault, or
/// else its failed check at the lowest cell. The record is then clear for the next run.
void collect_debug_notes(State& state, const BoundPass& pass, const Shader& shader, int64_t step);

}  // namespace runnel
