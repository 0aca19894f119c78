#pragma once

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Gives a value to each uniform and varying that a pass declares: what its site would, if the
/// name is a known one, and otherwise that of a param, which is added to the sketch.
void connect_declared_inputs(Sketch& sketch, SourceText& code);

}  // namespace runnel
