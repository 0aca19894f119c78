#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Expands macros and settles conditionals, so that Runnel's own rewriting sees the code as the
/// compiler will. Every line keeps its place, and an expansion lies on the line of the macro's
/// name. Only `#extension` and `#pragma` are left.
SourceText preprocess(const SourceText& text, const std::map<std::string, int>& predefined);

}  // namespace runnel
