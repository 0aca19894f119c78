#include "runnel/gl/device_memory.hpp"

#include <glad/gl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::gl {
namespace {

// OpenGL does not say whether a GPU is integrated, but Mesa puts the chip in the renderer's name.
// Some of these chips have had several names.
constexpr std::string_view amd_apus =
    "palm sumo sumo2 aruba kaveri kabini mullins carrizo stoney raven raven2 renoir vangogh "
    "rembrandt yellow_carp raphael_mendocino gfx1013 gfx1036 gfx1103_r1 gfx1103_r2 phoenix "
    "phoenix2 gfx1150 gfx1151 gfx1152 gfx1153 strix1 strix_halo krackan1";
constexpr std::string_view intel_cards = "dg1 dg2 sg1 ats bmg";
constexpr std::string_view system_on_chip_gpus = "apple adreno mali";
/// radeonsi's cards have more memory than this, so a smaller size gives away a newer APU.
constexpr int64_t usual_carve_out = int64_t{512} << 20;

/// Whether a word of the renderer's name is one of the space-separated `words`.
bool is_named(const Capabilities& device, std::string_view words) {
    std::string name = device.hardware_name();
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
    return std::ranges::any_of(split(name, ' '), [&](std::string_view word) {
        return !word.empty() && listed(words, word);
    });
}

bool is_apu(const Capabilities& device, int64_t dedicated) {
    return is_named(device, amd_apus) ||
           (is_named(device, "radeonsi") && dedicated > 0 && dedicated <= usual_carve_out);
}

bool is_integrated(const Capabilities& device, int64_t dedicated) {
    if (!is_named(device, "intel"))
        return is_apu(device, dedicated) || is_named(device, system_on_chip_gpus);
    // Zink reports an integrated GPU's share of the host's memory as dedicated, and iris does not.
    return !is_named(device, intel_cards) && (dedicated == 0 || is_named(device, "zink"));
}

// An integrated GPU's buffers are the host's memory, and its driver may hand out all of it. Half
// leaves room for the desktop, and for the host's copy of what is uploaded or downloaded.
int64_t default_cap(const Capabilities& device, const MemoryReport& report) {
    // The firmware takes an APU's carve-out before the host counts its memory.
    const int64_t carve_out = is_named(device, "zink") ? 0 : report.dedicated;
    const int64_t cap = carve_out + report.host / 2;
    return report.total > 0 ? std::min(cap, report.total) : cap;
}

int64_t query_kibibytes(GLenum name) {
    GLint kibibytes = 0;
    if (GLAD_GL_NVX_gpu_memory_info != 0) glGetIntegerv(name, &kibibytes);
    return int64_t{kibibytes} * 1024;
}

}  // namespace

int64_t parse_memory_cap(std::string_view text) {
    const std::string size = lower_case(text);
    const size_t unit_at = std::min(size.find_first_of("mgt"), size.size());
    const std::string unit = size.substr(unit_at);
    const std::optional<double> count = parse_number(trim(size.substr(0, unit_at)));
    if (count && !unit.empty() && listed("m mb mib g gb gib t tb tib", unit)) {
        const double bytes = std::ldexp(*count, unit[0] == 'm' ? 20 : unit[0] == 'g' ? 30 : 40);
        if (bytes >= 0x1p20 && bytes <= 0x1p60) return static_cast<int64_t>(bytes);
    }
    throw_input_error("RUNNEL_MEMORY_CAP is '{}'; it takes a size from 1M up, such as 512M or 6G",
                      text);
}

void judge_memory(Capabilities& device, const MemoryReport& report) {
    const bool is_nvidia = has_nvidia_driver(device);
    device.integrated = !device.software && !is_nvidia && is_integrated(device, report.dedicated);
    const int64_t of_card = is_nvidia ? report.total : report.dedicated;
    device.memory_bytes = report.cap.value_or(device.software     ? report.host
                                              : device.integrated ? default_cap(device, report)
                                                                  : of_card);
}

void query_memory(Capabilities& device) {
    MemoryReport report{.dedicated = query_kibibytes(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX),
                        .total = query_kibibytes(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX),
                        .host = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE)};
    const char* cap = std::getenv("RUNNEL_MEMORY_CAP");
    if (cap != nullptr && *cap != '\0') report.cap = parse_memory_cap(cap);
    judge_memory(device, report);
}

bool has_nvidia_driver(const Capabilities& device) {
    return device.version.find("NVIDIA") != std::string::npos;
}

std::string describe_memory(const Capabilities& device) {
    if (device.memory_bytes == 0) return "not reported";
    const bool is_hosts = device.software || device.integrated;
    return describe_bytes(device.memory_bytes) +
           (is_hosts ? " of the host's memory (RUNNEL_MEMORY_CAP sets this)" : "");
}

}  // namespace runnel::gl
