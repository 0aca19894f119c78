#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace runnel::gl {

/// The defaults are the least that OpenGL 4.3 guarantees.
struct Limits {
    int64_t storage_block_bytes = int64_t{1} << 24;
    int64_t storage_alignment = 256;
    int storage_blocks = 8;
    /// Storage blocks and render targets of one program, together.
    int shader_outputs = 8;
    int draw_buffers = 8;
    int samplers = 16;
    int texture_size = 16384;
    /// Along each axis of a dispatch.
    int64_t groups = 65535;
    int shared_bytes = 32768;
};

/// Optional extensions.
struct Features {
    /// Lanes of a compute subgroup that can shuffle values; 0 without KHR_shader_subgroup.
    int subgroup_size = 0;
    /// A subgroup is 32 consecutive threads in every shader, which only NVIDIA promises.
    bool shuffles_in_warps = false;
    /// The units that groups are shared among; 0 where the driver does not tell.
    int multiprocessors = 0;
    /// Large transfers gain from pinned memory. Drivers where that is not measured go without.
    bool pins_memory = false;
    /// Which buffers take memory from outside OpenGL. RUNNEL_IMPORT can say `none` or `all`.
    enum class Import { none, large, all } imports = Import::none;
};

/// Driver behaviour that needs a workaround. `describe` gives the reasons.
struct Quirks {
    bool loop_cap = false;
    bool timers_miss_compute = false;
    bool buffers_under_4gib = false;
    bool double_arrays_round = false;
    bool large_buffers_slow = false;
    bool inexact_doubles = false;
    bool roots_misround = false;
};

/// Passes that all loops of one shader run may take together under `Quirks::loop_cap`.
constexpr int64_t capped_loop_passes = 65535;

struct Capabilities {
    std::string renderer;
    std::string vendor;
    std::string version;
    bool software = false;
    /// 0 where the driver does not tell.
    int64_t memory_bytes = 0;
    Limits limits;
    Features features;
    Quirks quirks;

    /// A card with this much memory is fast enough for longer launches, which leave it idle less.
    bool is_large_card() const { return !software && memory_bytes >= int64_t{8} << 30; }
};

/// Asks the current context. `strict` keeps the minimum limits, leaves out every feature, and does
/// not trust the driver's doubles.
Capabilities query_capabilities(bool strict);

/// "name: reason" for each quirk that is on.
std::vector<std::string> describe(const Quirks& quirks);

}  // namespace runnel::gl
