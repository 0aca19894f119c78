#include "runnel/gl/capabilities.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/device_memory.hpp"

namespace runnel::gl {
namespace {

int query_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

std::string text(GLenum name) {
    return reinterpret_cast<const char*>(glGetString(name));
}

bool contains(const std::string& whole, const char* part) {
    return whole.find(part) != std::string::npos;
}

bool has_extension(std::string_view name) {
    for (int index = query_integer(GL_NUM_EXTENSIONS); index-- > 0;) {
        if (reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)) == name) return true;
    }
    return false;
}

Limits query_limits() {
    Limits limits;
    GLint64 block_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    // Drivers compute offsets within a block in 32 bits.
    limits.storage_block_bytes = std::min<int64_t>(block_bytes, std::numeric_limits<int>::max());
    limits.storage_alignment =
        std::max(16, query_integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT));
    limits.storage_blocks = std::min(query_integer(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS),
                                     query_integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS));
    limits.shader_outputs = query_integer(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES);
    limits.draw_buffers =
        std::min(query_integer(GL_MAX_DRAW_BUFFERS), query_integer(GL_MAX_COLOR_ATTACHMENTS));
    limits.samplers = std::min(query_integer(GL_MAX_TEXTURE_IMAGE_UNITS),
                               query_integer(GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS));
    limits.texture_size = query_integer(GL_MAX_TEXTURE_SIZE);
    limits.shared_bytes = query_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    return limits;
}

Features::Import wanted_imports() {
    const char* setting = std::getenv("RUNNEL_IMPORT");
    const std::string wanted = lower_case(setting == nullptr ? "" : setting);
    if (wanted.empty() || wanted == "large") return Features::Import::large;
    if (wanted == "none") return Features::Import::none;
    if (wanted == "all") return Features::Import::all;
    throw_input_error("RUNNEL_IMPORT is '{}'; it can be none, large or all", setting);
}

Features query_features(bool nvidia) {
    Features features{.pins_memory = GLAD_GL_ARB_buffer_storage != 0, .imports = wanted_imports()};
    if (!nvidia || !features.pins_memory || GLAD_GL_EXT_memory_object_fd == 0) {
        features.imports = Features::Import::none;
    }
    constexpr int shuffles = GL_SUBGROUP_FEATURE_BASIC_BIT_KHR |
                             GL_SUBGROUP_FEATURE_SHUFFLE_BIT_KHR |
                             GL_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT_KHR;
    if (GLAD_GL_KHR_shader_subgroup != 0 &&
        (query_integer(GL_SUBGROUP_SUPPORTED_STAGES_KHR) & GL_COMPUTE_SHADER_BIT) != 0 &&
        (query_integer(GL_SUBGROUP_SUPPORTED_FEATURES_KHR) & shuffles) == shuffles) {
        features.subgroup_size = query_integer(GL_SUBGROUP_SIZE_KHR);
    }
    features.has_int64_atomics =
        has_extension("GL_NV_shader_atomic_int64") && has_extension("GL_ARB_gpu_shader_int64");
    features.has_double_atomics = has_extension("GL_NV_shader_atomic_float64");
    features.packs_halves_to_nearest = nvidia;
    features.keeps_subnormal_doubles = nvidia;
    return features;
}

void query_hardware(Capabilities& device) {
    const char* setting = std::getenv("RUNNEL_FAMILY");
    const std::string wanted = lower_case(setting == nullptr ? "" : setting);
    const std::string_view family = wanted.empty() ? family_of(device) : wanted;
    const bool counts = family == "nvidia" && GLAD_GL_NV_shader_thread_group != 0;
    apply_family(device, family, counts ? query_integer(GL_SM_COUNT_NV) : 0);
}

/// Returns 0 if the driver is not Mesa.
long mesa_major_version(const std::string& version) {
    const size_t at = version.find("Mesa ");
    return at == std::string::npos ? 0 : std::strtol(version.c_str() + at + 5, nullptr, 10);
}

}  // namespace

std::string Capabilities::hardware_name() const {
    return lower_case(renderer.substr(0, renderer.find(", DRM ")));
}

Capabilities query_capabilities(bool strict) {
    Capabilities found{
        .renderer = text(GL_RENDERER), .vendor = text(GL_VENDOR), .version = text(GL_VERSION)};
    const bool llvmpipe = contains(found.renderer, "llvmpipe");
    const bool nvidia = contains(found.version, "NVIDIA");
    found.software = llvmpipe || contains(found.renderer, "softpipe");
    found.strict = strict;
    query_memory(found);
    if (!strict) {
        found.limits = query_limits();
        found.features = query_features(nvidia);
    }
    const long mesa = mesa_major_version(found.version);
    found.quirks.loop_cap = llvmpipe && mesa < 25;
    found.quirks.timers_miss_compute = found.software;
    found.quirks.buffers_under_4gib = mesa != 0;
    found.quirks.double_arrays_round = nvidia;
    found.quirks.large_buffers_slow = nvidia;
    found.quirks.inexact_doubles = strict || !(nvidia || llvmpipe);
    found.quirks.roots_misround = nvidia;
    found.quirks.precise_stops_folding = nvidia;
    found.quirks.slow_inlining = nvidia;
    query_hardware(found);
    return found;
}

std::vector<std::string> describe(const Quirks& quirks) {
    std::vector<std::string> lines;
    if (quirks.loop_cap) {
        lines.emplace_back(
            "loop-cap: a shader's loops stop after 65535 passes in all; long work is split, and a "
            "sketch that hits the cap is reported");
    }
    if (quirks.timers_miss_compute) {
        lines.emplace_back("timers-miss-compute: passes are timed by the wall clock");
    }
    if (quirks.buffers_under_4gib) {
        lines.emplace_back("buffers-under-4gib: one array must be smaller than 4 GiB");
    }
    if (quirks.double_arrays_round) {
        lines.emplace_back(
            "double-arrays-round: doubles in an array with computed indices are rounded to floats; "
            "a sketch that compiles to this is compiled again with arrays of words");
    }
    if (quirks.large_buffers_slow) {
        lines.emplace_back(
            "large-buffers-slow: OpenGL's own memory loses bandwidth from 512 MiB in use; large "
            "arrays take theirs from libcuda.so.1 where it loads");
    }
    if (quirks.inexact_doubles) {
        lines.emplace_back(
            "inexact-doubles: the driver's / and sqrt of doubles are not known to round correctly; "
            "Runnel uses its own");
    }
    if (quirks.emulated_doubles) {
        lines.emplace_back(
            "emulated-doubles: the GPU has no doubles; Runnel computes them in integers, which is "
            "far slower than floats");
    }
    if (quirks.slow_inlining) {
        lines.emplace_back(
            "slow-inlining: many copies of a function are slow to compile; the rounds of a fused "
            "kernel are a loop");
    }
    if (quirks.precise_stops_folding) {
        lines.emplace_back(
            "precise-stops-folding: the compiler loses track of a loop's counter that leads to a "
            "precise result; Runnel chooses it from literals");
    }
    if (quirks.roots_misround) {
        lines.emplace_back(
            "roots-misround: the driver's sqrt of a double can be off in its last bit; Runnel "
            "corrects it");
    }
    return lines;
}

}  // namespace runnel::gl
