#pragma once

#include "runnel/glsl/shader.hpp"

namespace runnel {

/// The shader with its arithmetic on doubles turned into calls of compute/soft_double.glsl, or
/// nothing if it runs none. Doubles keep their type, which only holds their bits, and every line
/// keeps its number. What that file lacks, such as a vector's `frexp`, is left to the driver.
std::optional<Shader> with_soft_doubles(const Shader& shader);

}  // namespace runnel
