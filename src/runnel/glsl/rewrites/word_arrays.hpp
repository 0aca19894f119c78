#pragma once

#include <optional>

#include "runnel/glsl/shader.hpp"

namespace runnel {

/// The macro by which a shader asks for the rewrite below.
constexpr std::string_view word_arrays_macro = "RN_WORD_ARRAYS";

/// The shader with each array of doubles, or of their vectors, turned into an array of their 32-bit
/// words, which the quirk double-arrays-round leaves whole. Every line keeps its place. It gives
/// nothing if the shader does not ask, has no such array, or uses one in a way that it cannot
/// rewrite.
std::optional<Shader> with_word_arrays(const Shader& shader);

}  // namespace runnel
