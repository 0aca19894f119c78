#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// Refuses fields that the device cannot hold, and says what size would fit.
void require_room(const Device& device, const Sketch& sketch, const ParamValues& params,
                  bool packed);

}  // namespace runnel
