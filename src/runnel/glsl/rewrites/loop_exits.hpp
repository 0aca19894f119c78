#pragma once

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Gives each loop that might be endless an exit that the compiler cannot rule out. It would
/// otherwise drop all code after such a loop, and with it the report that the loop was cut short.
void add_loop_exits(SourceText& text);

/// Ends such loops soon after a thread has read a remote cell that is yet to be fetched. The zero
/// that it gets instead might keep a search going for ever. See sketch/codegen/remote.glsl.
void add_exits_for_misses(SourceText& text);

}  // namespace runnel
