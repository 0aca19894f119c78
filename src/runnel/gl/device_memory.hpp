#pragma once

#include <optional>
#include <string_view>

#include "runnel/gl/capabilities.hpp"

namespace runnel::gl {

/// The sizes from which a device's memory is judged, in bytes.
struct MemoryReport {
    /// NVX_gpu_memory_info's two figures; 0 without that extension. Mesa's total includes the
    /// host's memory that the GPU can reach.
    int64_t dedicated = 0;
    int64_t total = 0;
    int64_t host = 0;
    /// The user's own limit for a device that shares the host's memory.
    std::optional<int64_t> cap;
};

/// Parses a value of RUNNEL_MEMORY_CAP, such as "6G" or "512MiB". Throws an InputError.
int64_t parse_memory_cap(std::string_view text);

/// Fills in `memory_bytes` and `integrated`. The device's names and `software` must be set.
void judge_memory(Capabilities& device, const MemoryReport& report);

/// Calls `judge_memory` with what the current context, the host and the environment report.
void query_memory(Capabilities& device);

/// Whether the driver is NVIDIA's own, and not one of Mesa's on an NVIDIA card.
bool has_nvidia_driver(const Capabilities& device);

/// The device's memory and whose it is, for people to read.
std::string describe_memory(const Capabilities& device);

}  // namespace runnel::gl
