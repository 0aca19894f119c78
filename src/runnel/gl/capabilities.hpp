#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace runnel::gl {

/// A device's resource limits. The defaults are the minimums that OpenGL 4.3 guarantees.
struct Limits {
    int64_t storage_block_bytes = int64_t{1} << 24;
    int64_t storage_alignment = 256;
    int storage_blocks = 8;
    /// The max number of storage blocks plus render targets in one program.
    int shader_outputs = 8;
    int draw_buffers = 8;
    int samplers = 16;
    int texture_size = 16384;
    /// The max number of work groups along each axis of a dispatch.
    int64_t groups = 65535;
    int shared_bytes = 32768;
};

/// Optional abilities, which come from extensions.
struct Features {
    /// Lanes of a compute subgroup that can shuffle values; 0 without KHR_shader_subgroup.
    int subgroup_size = 0;
    /// A subgroup is 32 consecutive threads in every shader, which only NVIDIA promises.
    bool shuffles_in_warps = false;
    /// packHalf2x16 rounds to nearest, with ties to even, which GLSL does not promise.
    bool packs_halves_to_nearest = false;
    /// The number of multiprocessors (SMs); 0 if the driver does not report it.
    int multiprocessors = 0;
    /// Large transfers go through pinned memory. It is on only where it was measured to help.
    bool pins_memory = false;
    /// Which buffers get their memory from CUDA. RUNNEL_IMPORT can force `none` or `all`.
    enum class Import { none, large, all } imports = Import::none;
};

/// Driver faults that need a workaround. `describe` explains each one.
struct Quirks {
    bool loop_cap = false;
    bool timers_miss_compute = false;
    bool buffers_under_4gib = false;
    bool double_arrays_round = false;
    bool large_buffers_slow = false;
    bool inexact_doubles = false;
    bool roots_misround = false;
    bool precise_stops_folding = false;
};

/// Under `Quirks::loop_cap`, the total iterations that the loops of one invocation may run.
constexpr int64_t capped_loop_passes = 65535;

/// All that Runnel needs to know about a device, as plain data that needs no context.
struct Capabilities {
    std::string renderer;
    std::string vendor;
    std::string version;
    bool software = false;
    /// The device was opened in strict mode; see `DeviceOptions::strict`.
    bool strict = false;
    /// The device's memory; 0 if the driver does not report it.
    int64_t memory_bytes = 0;
    /// The GPU has no memory of its own, and shares the host's.
    bool integrated = false;
    Limits limits;
    Features features;
    Quirks quirks;

    /// Memory size stands in for speed, which OpenGL does not report.
    bool is_large_card() const {
        return !software && !integrated && memory_bytes >= int64_t{8} << 30;
    }
};

/// Queries the current context. With `strict`, the result has the minimum limits and no features,
/// and does not trust the driver's doubles.
Capabilities query_capabilities(bool strict);

/// "name: reason" for each quirk that is on.
std::vector<std::string> describe(const Quirks& quirks);

}  // namespace runnel::gl
