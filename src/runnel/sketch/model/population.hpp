#pragma once

#include <string>

namespace runnel {

/// Particles that are born and die.
struct PopulationSpec {};

}  // namespace runnel
