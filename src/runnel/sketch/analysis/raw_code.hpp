#pragma once

#include "runnel/sketch/analysis/user_code.hpp"
#include "runnel/sketch/model/params.hpp"

// Fits a whole shader of the user's inside sketch/passes/raw.comp or sketch/passes/raw.frag.

namespace runnel {

/// Rewrites a `compute` or `fragment` pass, whose `main` becomes `rn_main`.
void adapt_raw_code(UserCode& code, PassKind kind, const Sketch& sketch, const ParamValues& params);

/// Makes a Shadertoy pass, which is written for WebGL 2, mean the same in GLSL 4.30.
UserCode prepare_shadertoy_code(SourceText text, const Sketch& sketch, bool debug);

}  // namespace runnel
