#pragma once

#include "runnel/sketch/codegen/field_slots.hpp"

namespace runnel {

/// Adds the values that sketch/codegen/population.glsl and turnover.glsl take.
void add_population_slots(const BoundPass& pass, const KernelPlan& kernel, const FieldSlots& fields,
                          Slots& slots, Lists& lists);

}  // namespace runnel
