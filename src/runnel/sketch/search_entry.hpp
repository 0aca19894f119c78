#pragma once

#include "runnel/sketch/setting.hpp"
#include "runnel/sketch/sketch.hpp"

namespace runnel {

/// The keys that a neighbors pass has beyond a pairs pass's. The sketch has its params and fields.
SearchSpec read_search(const Setting& entry, const Sketch& sketch);

}  // namespace runnel
