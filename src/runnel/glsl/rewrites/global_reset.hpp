#pragma once

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Appends `void rn_reset_globals()`, which runs the initialisers of the user's global variables
/// again. One shader run may update many cells, and none may see what another left behind.
void append_global_reset(SourceText& text);

}  // namespace runnel
