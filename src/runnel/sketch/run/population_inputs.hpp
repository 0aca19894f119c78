#pragma once

#include "runnel/sketch/run/inputs.hpp"

namespace runnel {

/// Takes the number of live particles in each population from the rows of its fields' inputs, and
/// adds it to the start's values. Refuses inputs that disagree, or that exceed the capacity.
void count_given_particles(const Sketch& sketch, Start& start);

}  // namespace runnel
