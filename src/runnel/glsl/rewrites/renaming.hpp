#pragma once

#include <set>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Joins the two without making two underscores in a row, which GLSL reserves.
std::string with_prefix(const std::string& prefix, const std::string& name);

/// Puts `prefix` and an underscore before each name that the code declares at file scope, so that
/// several pieces of code can share a shader. Macros must have been expanded. The functions in
/// `kept` keep their names, since they overload GLSL's own.
void prefix_globals(SourceText& text, const std::string& prefix, const std::set<std::string>& kept);

}  // namespace runnel
