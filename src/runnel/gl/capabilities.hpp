#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runnel/gl/hardware.hpp"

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
    /// The size that the driver reports for compute subgroups that can shuffle values, or 0.
    int subgroup_size = 0;
    /// So many consecutive threads are in one subgroup in every kernel: 8 to 64, or 0 for no
    /// shuffles.
    int shuffle_lanes = 0;
    /// packHalf2x16 rounds to nearest, with ties to even, which GLSL does not promise.
    bool packs_halves_to_nearest = false;
    /// Comparisons of doubles are known not to take a subnormal for 0.
    bool keeps_subnormal_doubles = false;
    /// Buffers take atomicCompSwap on an int64_t, and atomicAdd on a double.
    bool has_int64_atomics = false;
    bool has_double_atomics = false;
    /// Large transfers and small downloads go through host memory that stays mapped.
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
    bool emulated_doubles = false;
    bool roots_misround = false;
    bool slow_inlining = false;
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
    Hardware hardware;

    /// A count of threads or cells that suits the reference GPU, scaled to this one's size.
    int64_t scaled(int64_t count) const {
        return count * hardware.multiprocessors / reference_multiprocessors;
    }
    /// The same for a count of registers.
    int scaled_registers(int count) const {
        return count * hardware.registers / reference_registers;
    }
    /// The renderer's name in lower case. radeonsi ends it with the kernel's release, which is left
    /// out because it may name any vendor.
    std::string hardware_name() const;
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
