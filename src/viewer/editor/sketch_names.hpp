#pragma once

#include "runnel/sketch/model/sketch.hpp"
#include "viewer/text/vocabulary.hpp"

namespace runnel::viewer {

/// The names that a sketch's code can use. With no `sketch`, the built-in ones alone.
Vocabulary vocabulary_of(const Sketch* sketch, bool is_shadertoy);

}  // namespace runnel::viewer
