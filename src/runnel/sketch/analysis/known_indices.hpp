#pragma once

#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// Whether some offset or index of an array may stay unknown once the calls are inlined and the
/// counted loops unrolled. It errs towards true. `reads` has the tokens that read a field by
/// offset.
bool has_varying_indices(const std::vector<Token>& tokens, const Declarations& declarations,
                         const std::set<size_t>& reads, const ParamValues& constants);

}  // namespace runnel
