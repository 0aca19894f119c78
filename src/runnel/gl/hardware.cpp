#include "runnel/gl/hardware.hpp"

#include <algorithm>
#include <array>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/device_memory.hpp"

namespace runnel::gl {
namespace {

constexpr int min_shuffle_lanes = 8;
constexpr int max_shuffle_lanes = 64;

struct Family {
    std::string_view name;
    int registers;
    /// Intel's compiler makes each kernel 8, 16 or 32 lanes wide, and reports 32 whichever it
    /// chose. So only 8 lanes are sure to share a subgroup there, or on a driver that is not known.
    int max_lanes = min_shuffle_lanes;
    bool has_doubles = true;
    double watchdog_seconds = 2;
};

/// Linux's i915 may reset a submission that does not yield within this time.
constexpr double i915_seconds = 0.64;

// A Radeon's thread may take 256 registers, but past half of them too few run to hide the latency
// of memory. Intel's has 128 if 8 lanes wide, some of which its compiler keeps for itself. A
// software renderer plans as a large GPU does, so that tests on it reach those kernels.
constexpr std::array gpu_families{Family{"nvidia", 255, 32},
                                  Family{"radeon", 128, max_shuffle_lanes},
                                  Family{"intel", 96, min_shuffle_lanes, true, i915_seconds},
                                  Family{"intel-xe", 96, min_shuffle_lanes, false, i915_seconds},
                                  Family{"mobile", 96, min_shuffle_lanes, false},
                                  Family{"software", 255, max_shuffle_lanes},
                                  Family{"other", 96}};

/// Mesa's code names, and then the brands, of the Intel GPUs without doubles: from Ice Lake to
/// Raptor Lake, and Arc A.
constexpr std::string_view intel_without_doubles =
    "(icl,(ehl,(jsl,(tgl,(rkl,(adl,(rpl,(dg1,(sg1,(dg2,(ats,(r) xe,arc(tm) a,uhd graphics 7";

/// For a driver that does not report them. Cards have about four for each GiB of memory.
int likely_multiprocessors(const Capabilities& device) {
    if (device.hardware.family == "software") return reference_multiprocessors;
    const int fewest = Hardware{}.multiprocessors;
    if (device.integrated || device.software) return fewest;
    return static_cast<int>(
        std::clamp<int64_t>(device.memory_bytes >> 28, fewest, reference_multiprocessors));
}

}  // namespace

std::string_view family_of(const Capabilities& device) {
    const std::string names = device.hardware_name();
    const auto names_any = [&](std::string_view parts) {
        return std::ranges::any_of(split(parts, ','), [&](std::string_view part) {
            return names.find(part) != std::string::npos;
        });
    };
    if (device.software) return "software";
    if (names_any("nvidia") || has_nvidia_driver(device)) return "nvidia";
    if (names_any("radeon,radv,amd ")) return "radeon";
    if (names_any("intel")) return names_any(intel_without_doubles) ? "intel-xe" : "intel";
    return names_any("apple,adreno,mali") ? "mobile" : "other";
}

void apply_family(Capabilities& device, std::string_view family, int multiprocessors) {
    const auto* known = std::ranges::find(gpu_families, family, &Family::name);
    if (known == gpu_families.end()) {
        std::array<std::string_view, gpu_families.size()> names;
        std::ranges::transform(gpu_families, names.begin(), &Family::name);
        throw_input_error("RUNNEL_FAMILY is '{}'; it can be {}", family, fmt::join(names, ", "));
    }
    device.hardware = {.family = std::string(family),
                       .registers = known->registers,
                       .watchdog_seconds = known->watchdog_seconds};
    device.hardware.multiprocessors =
        multiprocessors > 0 ? multiprocessors : likely_multiprocessors(device);
    // Too many lanes would give wrong results, so asking for another family cannot raise Intel's.
    const int max_lanes =
        family_of(device).starts_with("intel") ? min_shuffle_lanes : known->max_lanes;
    const int lanes = std::min(device.features.subgroup_size, max_lanes);
    device.features.shuffle_lanes = lanes >= min_shuffle_lanes ? lanes : 0;
    device.quirks.emulated_doubles = !known->has_doubles;
    device.quirks.inexact_doubles |= device.quirks.emulated_doubles;
}

}  // namespace runnel::gl
