#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/device_memory.hpp"

namespace runnel::cli {
namespace {

Json json_of(const DeviceEntry& entry) {
    if (!entry.capabilities) {
        return {{"index", entry.index}, {"usable", false}, {"problem", entry.problem}};
    }
    const gl::Capabilities& device = *entry.capabilities;
    return {{"index", entry.index},
            {"usable", true},
            {"name", device.renderer},
            {"vendor", device.vendor},
            {"version", device.version},
            {"software", device.software},
            {"integrated", device.integrated},
            {"memory_bytes", device.memory_bytes > 0 ? Json(device.memory_bytes) : Json()},
            {"storage_block_bytes", device.limits.storage_block_bytes},
            {"shared_bytes", device.limits.shared_bytes},
            {"texture_size", device.limits.texture_size},
            {"subgroup_size", device.features.subgroup_size},
            {"quirks", gl::describe(device.quirks)}};
}

void print_entry(const DeviceEntry& entry) {
    if (!entry.capabilities) {
        return print(format_text("{}: unusable, because {}\n", entry.index, entry.problem));
    }
    const gl::Capabilities& device = *entry.capabilities;
    const int lanes = device.features.subgroup_size;
    TextRows rows{{"driver", format_text("{}, OpenGL {}", device.vendor, device.version)},
                  {"memory", gl::describe_memory(device)},
                  {"storage block", describe_bytes(device.limits.storage_block_bytes)},
                  {"shared memory", describe_bytes(device.limits.shared_bytes)},
                  {"texture side", std::to_string(device.limits.texture_size)},
                  {"subgroups", lanes > 0 ? format_text("{} lanes", lanes) : "none"}};
    for (const std::string& quirk : gl::describe(device.quirks)) rows.push_back({"quirk", quirk});
    print_table(format_text("{}: {}", entry.index, device_label(device)), rows);
}

}  // namespace

void devices_command(const SharedOptions& shared) {
    const bool strict = strict_by_environment();
    // Refuses a --device that matches nothing, as the other commands do.
    if (!shared.device.empty()) open_device(shared.device, strict);
    const std::vector<DeviceEntry> devices = list_devices(strict);
    const DefaultDevice chosen = default_among(devices);
    if (shared.json) {
        Json entries = Json::array();
        for (const DeviceEntry& entry : devices) entries.push_back(json_of(entry));
        return print_json(
            {{"devices", entries}, {"default", chosen.index}, {"default_because", chosen.reason}});
    }
    for (const DeviceEntry& entry : devices) print_entry(entry);
    print(format_text("The default is {}, as {}.\n", chosen.index, chosen.reason));
}

}  // namespace runnel::cli
