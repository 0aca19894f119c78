#pragma once

#include <string>

namespace runnel {

/// A sketch's `[op]` table.
struct SketchOpSpec {};

}  // namespace runnel
