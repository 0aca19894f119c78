#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"

namespace runnel {

/// What the own names of a merged pass's part start with, before an underscore.
std::string prefix_of_part(size_t part);

/// The functions of the code that overload GLSL's own. No prefix can keep them to one part.
NameSet overloads_of_glsl(const BoundPass& pass);

/// One pass with the code, names and fields of all these maps and stencils, for a fused kernel.
/// They must have one grid and precision. `order` has the index into `parts` of each run.
BoundPass merge_passes(const std::vector<const BoundPass*>& parts,
                       const std::vector<size_t>& order);

}  // namespace runnel
