#pragma once

#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {

/// The bracket of the first offset or index of an array that may stay unknown once the calls are
/// inlined and the counted loops unrolled. `reads` has the tokens that read a field by offset.
std::optional<size_t> first_varying_index(const std::vector<Token>& tokens,
                                          const Declarations& declarations,
                                          const std::set<size_t>& reads,
                                          const ParamValues& constants);

}  // namespace runnel
