#pragma once

#include "runnel/sketch/setting.hpp"
#include "runnel/sketch/sketch.hpp"

namespace runnel {

/// Reads `[view]`, or without that table gives the defaults. The sketch has its params and fields.
ViewSpec read_view(const Setting* table, const Sketch& sketch);

}  // namespace runnel
