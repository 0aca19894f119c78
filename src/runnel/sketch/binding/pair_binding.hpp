#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"

// The parts of binding that only pairs and neighbors passes have.

namespace runnel {

/// Works out whom the pass's elements meet, before its code is read.
void bind_partners(BoundPass& pass, const PlanInputs& inputs, const PassSpec& spec);

/// Binds the fields that the code reads as `other.NAME`.
void bind_others(BoundPass& pass, const PlanInputs& inputs);

/// Sets the pass's `total`, and appends the functions through which kernels call pair() and
/// update().
void append_pair_calls(BoundPass& pass, const ParamValues& constants);

}  // namespace runnel
