#include "cli/device_report.hpp"

#include <nlohmann/json.hpp>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/device_memory.hpp"

namespace runnel::cli {
namespace {

/// The optional abilities that Runnel uses on this device.
std::vector<std::string> feature_names(const gl::Features& features) {
    std::vector<std::string> names;
    if (features.shuffle_lanes > 0)
        names.push_back(format_text("shuffles-{}", features.shuffle_lanes));
    if (features.packs_halves_to_nearest) names.emplace_back("half-rounding");
    if (features.pins_memory) names.emplace_back("mapped-transfers");
    if (features.imports != gl::Features::Import::none) names.emplace_back("imported-memory");
    return names;
}

}  // namespace

Json device_json(const gl::Capabilities& device) {
    return {{"name", device.renderer},
            {"vendor", device.vendor},
            {"version", device.version},
            {"software", device.software},
            {"integrated", device.integrated},
            {"strict", device.strict},
            {"memory_bytes", device.memory_bytes > 0 ? Json(device.memory_bytes) : Json()},
            {"storage_block_bytes", device.limits.storage_block_bytes},
            {"storage_blocks", device.limits.storage_blocks},
            {"shared_bytes", device.limits.shared_bytes},
            {"texture_size", device.limits.texture_size},
            {"subgroup_size", device.features.subgroup_size},
            {"family", device.hardware.family},
            {"registers", device.hardware.registers},
            {"multiprocessors", device.hardware.multiprocessors},
            {"watchdog_seconds", device.hardware.watchdog_seconds},
            {"features", feature_names(device.features)},
            {"quirks", gl::describe(device.quirks)}};
}

TextRows device_rows(const gl::Capabilities& device) {
    const gl::Hardware& hardware = device.hardware;
    const int lanes = device.features.subgroup_size;
    const std::string features = format_text("{}", fmt::join(feature_names(device.features), ", "));
    TextRows rows{
        {"driver", format_text("{}, OpenGL {}", device.vendor, device.version)},
        {"planned as",
         format_text("{}: {} processors, {} registers, a watchdog of {} s", hardware.family,
                     hardware.multiprocessors, hardware.registers, hardware.watchdog_seconds)},
        {"memory", gl::describe_memory(device)},
        {"storage block", describe_bytes(device.limits.storage_block_bytes)},
        {"bindings", std::to_string(device.limits.storage_blocks)},
        {"shared memory", describe_bytes(device.limits.shared_bytes)},
        {"texture side", std::to_string(device.limits.texture_size)},
        {"subgroups", lanes > 0 ? format_text("{} lanes, as the driver reports", lanes) : "none"},
        {"features", device.strict      ? "none, under RUNNEL_STRICT"
                     : features.empty() ? "none"
                                        : features}};
    for (const std::string& quirk : gl::describe(device.quirks)) rows.push_back({"quirk", quirk});
    return rows;
}

}  // namespace runnel::cli
