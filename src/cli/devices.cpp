#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/device_report.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/format.hpp"

namespace runnel::cli {
namespace {

Json json_of(const DeviceEntry& entry) {
    if (!entry.capabilities) {
        return {{"index", entry.index}, {"usable", false}, {"problem", entry.problem}};
    }
    Json json{{"index", entry.index}, {"usable", true}};
    json.update(device_json(*entry.capabilities));
    return json;
}

void print_entry(const DeviceEntry& entry) {
    if (!entry.capabilities) {
        return print(format_text("{}: unusable, because {}\n", entry.index, entry.problem));
    }
    const gl::Capabilities& device = *entry.capabilities;
    print_table(format_text("{}: {}", entry.index, device_label(device)), device_rows(device));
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
