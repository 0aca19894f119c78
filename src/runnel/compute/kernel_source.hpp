#pragma once

#include "runnel/gl/capabilities.hpp"
#include "runnel/glsl/shader.hpp"
#include "runnel/glsl/template.hpp"

// Puts together the source of a kernel. Nothing here needs a context.

namespace runnel {

/// Fills these templates under shaders/ and joins them in order. If one is a `.frag`, the result is
/// a fragment shader.
Shader shader_from_templates(const std::vector<std::string>& paths, const Slots& slots,
                             const Lists& lists = {});

/// A cache key that stands for a template with these slots.
std::string template_key(std::string path, const Slots& slots);

/// Whether arithmetic on doubles should be in loops and not unrolled, since each emulated operation
/// is slow to compile.
bool wants_short_code(const gl::Capabilities& device);

/// The shader with the macros that tell the engine's GLSL which workarounds this device needs.
Shader with_driver_macros(Shader shader, const gl::Capabilities& device);
/// What the driver gets in its place, if the shader computes in doubles and the device has none.
std::optional<Shader> with_emulated_doubles(const Shader& shader, const gl::Capabilities& device);

}  // namespace runnel
