#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"

// The parts of binding that only sketches with [particles] have. Both follow the binding of reads.

namespace runnel {

/// Keeps a pass or metric to the live particles, if `field`, on whose grid it runs, is theirs.
/// Refuses code that reads other fields by name, since their rows would not match.
void bind_to_population(BoundPass& pass, const PlanInputs& inputs, const std::string& field);

/// The same for a pass, with its partners, births and deaths.
void bind_populations(BoundPass& pass, const PlanInputs& inputs, const PassSpec& spec);

}  // namespace runnel
