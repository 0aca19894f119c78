#include "runnel/compute/kernel_source.hpp"

#include <algorithm>

#include "runnel/glsl/rewrites/soft_doubles.hpp"

namespace runnel {
namespace {

/// For sketch/codegen/double_atomics.glsl. Emulated doubles are no type that an atomic takes.
void enable_wide_atomics(Shader& shader, const gl::Capabilities& device) {
    if (device.quirks.emulated_doubles ||
        std::ranges::count(shader.lines(), "#define RN_SCATTERS_DOUBLES", &SourceLine::code) == 0) {
        return;
    }
    if (device.features.has_double_atomics)
        shader.require_extension("GL_NV_shader_atomic_float64").predefine("RN_DOUBLE_ATOMICS");
    if (device.features.has_int64_atomics) {
        shader.require_extension("GL_NV_shader_atomic_int64")
            .require_extension("GL_ARB_gpu_shader_int64")
            .predefine("RN_INT64_ATOMICS");
    }
}

}  // namespace

Shader shader_from_templates(const std::vector<std::string>& paths, const Slots& slots,
                             const Lists& lists) {
    const bool draws =
        std::ranges::any_of(paths, [](const std::string& path) { return path.ends_with(".frag"); });
    Shader shader(draws ? Stage::fragment : Stage::compute);
    for (const std::string& path : paths) shader.add(fill_template(path, slots, lists));
    return shader;
}

std::string template_key(std::string path, const Slots& slots) {
    for (const auto& [name, value] : slots) path.append(" ").append(name).append("=").append(value);
    return path;
}

bool wants_short_code(const gl::Capabilities& device) {
    return device.quirks.emulated_doubles && !device.quirks.loop_cap;
}

Shader with_driver_macros(Shader shader, const gl::Capabilities& device) {
    if (device.quirks.inexact_doubles) shader.predefine("RN_INEXACT_DOUBLES");
    if (wants_short_code(device)) shader.predefine("RN_SHORT_CODE");
    if (device.features.keeps_subnormal_doubles) shader.predefine("RN_KEEPS_SUBNORMAL_DOUBLES");
    if (device.quirks.roots_misround) shader.predefine("RN_ROOTS_MISROUND");
    enable_wide_atomics(shader, device);
    return shader;
}

std::optional<Shader> with_emulated_doubles(const Shader& shader, const gl::Capabilities& device) {
    return device.quirks.emulated_doubles ? with_soft_doubles(shader) : std::nullopt;
}

}  // namespace runnel
