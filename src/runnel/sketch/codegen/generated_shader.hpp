#pragma once

#include <string>

namespace runnel {

struct GeneratedShader {
    /// The name of the shader's pass or metric.
    std::string name;
    std::string glsl;
};

}  // namespace runnel
