#pragma once

#include "runnel/gl/capabilities.hpp"

namespace runnel::gl {

/// Asks the current context for its memory, and fills in `memory_bytes` and `integrated`. The
/// device's names and `software` must be set.
void query_memory(Capabilities& device);

}  // namespace runnel::gl
