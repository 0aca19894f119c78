#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"

// The rows of a split set of particles move between ranks to follow space; see ParticleSet. These
// work out which fields move together, and what each pass needs of their order.

namespace runnel {

/// The fields that move together in each set that a neighbors pass searches on one of the `grids`.
/// They are those that some pass or metric uses row by row.
std::vector<NameSet> find_particle_sets(const std::vector<BoundPass>& passes,
                                        const std::vector<Grid>& grids);

/// Sets the pass's `order`. If its code needs to know which particle a row is, the set's ids join
/// the fields that it reads.
void bind_row_order(BoundPass& pass, const PlanInputs& inputs);

}  // namespace runnel
