#pragma once

#include "runnel/sketch/params.hpp"
#include "runnel/sketch/user_code.hpp"

// Fits a whole shader of the user's inside sketch/raw.comp or sketch/raw.frag.

namespace runnel {

/// For a `compute` or `fragment` pass. Its `main` becomes `rn_main`.
void adapt_raw_code(UserCode& code, PassKind kind, const Sketch& sketch, const ParamValues& params);

/// Makes a Shadertoy pass, which is written for WebGL 2, mean the same in GLSL 4.30.
UserCode prepare_toy_code(SourceText text, const Sketch& sketch, bool debug);

}  // namespace runnel
