#include "runnel/sketch/plan/profiles.hpp"

namespace runnel {

// The figures for AMD and Intel are provisional: they are those of Mesa's drivers, and no real card
// has confirmed them.
const std::vector<Profile>& profiles() {
    constexpr int64_t mebibyte = 1 << 20;
    constexpr gl::Quirks mesa{.buffers_under_4gib = true, .inexact_doubles = true};
    static const std::vector<Profile> all{{"h100",
                                           {.renderer = "NVIDIA H100 80GB",
                                            .memory_bytes = 81559 * mebibyte,
                                            .limits = {.storage_block_bytes = INT32_MAX,
                                                       .storage_alignment = 16,
                                                       .storage_blocks = 16,
                                                       .shader_outputs = 16,
                                                       .samplers = 32,
                                                       .texture_size = 32768,
                                                       .shared_bytes = 49152},
                                            .features = {.subgroup_size = 32,
                                                         .shuffles_in_warps = true,
                                                         .packs_halves_to_nearest = true,
                                                         .multiprocessors = 132},
                                            .quirks = {.double_arrays_round = true,
                                                       .large_buffers_slow = true,
                                                       .roots_misround = true,
                                                       .precise_stops_folding = true}}},
                                          {"radeon",
                                           {.renderer = "AMD Radeon with 16 GiB, on radeonsi",
                                            .memory_bytes = 16384 * mebibyte,
                                            .limits = {.storage_block_bytes = INT32_MAX,
                                                       .storage_alignment = 16,
                                                       .storage_blocks = 16,
                                                       .shader_outputs = 32,
                                                       .samplers = 32,
                                                       .shared_bytes = 65536},
                                            .features = {.subgroup_size = 64},
                                            .quirks = mesa}},
                                          {"intel-xe",
                                           {.renderer = "Intel Iris Xe, on iris",
                                            .limits = {.storage_block_bytes = 128 * mebibyte,
                                                       .storage_alignment = 16,
                                                       .storage_blocks = 16,
                                                       .shader_outputs = 32,
                                                       .samplers = 32,
                                                       .shared_bytes = 65536},
                                            .features = {.subgroup_size = 32},
                                            .quirks = mesa}},
                                          {"minimum",
                                           {.renderer = "a GPU with OpenGL 4.3's minimum limits",
                                            .quirks = {.inexact_doubles = true}}}};
    return all;
}

}  // namespace runnel
