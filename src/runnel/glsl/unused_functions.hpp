#pragma once

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Blanks the functions of the engine's GLSL that neither `main` nor `user_code` can reach. Drivers
/// parse and optimize every function that they are given, so this makes a large library free.
///
/// Functions are told apart by name alone, so overloads stay or go together. One that a macro
/// defines counts too. A name must be written out in full wherever it is called, not pasted by ##.
SourceText without_unused_functions(SourceText library, const SourceText& user_code);

}  // namespace runnel
