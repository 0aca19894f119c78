#include "runnel/sketch/plan/profiles.hpp"

namespace runnel {
namespace {

constexpr int64_t mebibyte = 1 << 20;

gl::Capabilities h100_profile() {
    gl::Capabilities device{.renderer = "NVIDIA H100 80GB",
                            .memory_bytes = 81559 * mebibyte,
                            .limits = {.storage_block_bytes = INT32_MAX,
                                       .storage_alignment = 16,
                                       .storage_blocks = 16,
                                       .shader_outputs = 16,
                                       .samplers = 32,
                                       .texture_size = 32768,
                                       .shared_bytes = 49152},
                            .features = {.subgroup_size = 32,
                                         .packs_halves_to_nearest = true,
                                         .keeps_subnormal_doubles = true,
                                         .has_int64_atomics = true,
                                         .has_double_atomics = true},
                            .quirks = {.double_arrays_round = true,
                                       .large_buffers_slow = true,
                                       .roots_misround = true,
                                       .slow_inlining = true,
                                       .precise_stops_folding = true}};
    gl::apply_family(device, "nvidia", gl::reference_multiprocessors);
    return device;
}

/// The limits are those that Mesa's drivers report; no real card has confirmed them.
gl::Capabilities mesa_profile(gl::Capabilities device, std::string_view family,
                              int64_t block_bytes) {
    device.limits = {.storage_block_bytes = block_bytes,
                     .storage_alignment = 16,
                     .storage_blocks = 16,
                     .shader_outputs = 32,
                     .samplers = 32,
                     .shared_bytes = 65536};
    device.quirks = {.buffers_under_4gib = true, .inexact_doubles = true};
    gl::apply_family(device, family);
    return device;
}

}  // namespace

const std::vector<Profile>& profiles() {
    static const std::vector<Profile> all{
        {"h100", h100_profile()},
        {"radeon", mesa_profile({.renderer = "AMD Radeon with 16 GiB, on radeonsi",
                                 .memory_bytes = 16384 * mebibyte,
                                 .features = {.subgroup_size = 64}},
                                "radeon", INT32_MAX)},
        {"intel-xe", mesa_profile({.renderer = "Intel Iris Xe, on iris",
                                   .integrated = true,
                                   .features = {.subgroup_size = 32}},
                                  "intel-xe", 128 * mebibyte)},
        {"minimum",
         {.renderer = "a GPU with OpenGL 4.3's minimum limits",
          .quirks = {.inexact_doubles = true}}}};
    return all;
}

}  // namespace runnel
