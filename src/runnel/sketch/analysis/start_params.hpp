#pragma once

#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {

/// The params that only `[[init]]` reads, so that a run which has started ignores a new value.
NameSet start_only_params(const Sketch& sketch);

}  // namespace runnel
