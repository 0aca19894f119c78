#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/device_report.hpp"
#include "cli/launch.hpp"
#include "runnel/cluster/rank_devices.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/host_name.hpp"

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

/// The device that each rank would take for a run.
void print_ranks_devices(const SharedOptions& shared) {
    const DeviceOptions chosen = device_for_rank(shared.ranks.get(), {.choice = shared.device});
    const Json ranks =
        gather_json(shared.ranks.get(), {{"host", host_name()},
                                         {"index", std::stoi(chosen.choice)},
                                         {"device", Device(chosen).name()},
                                         {"sharers", shared.ranks->ranks_on_device}});
    if (shared.json) return print_json({{"ranks", ranks}});
    TextRows rows;
    for (const Json& rank : ranks) {
        const int sharers = rank["sharers"];
        rows.push_back(
            {std::to_string(rows.size()), rank["host"],
             format_text("{}: {}", rank["index"].get<int>(), rank["device"].get<std::string>()),
             sharers > 1 ? format_text("shared by {}", sharers) : ""});
    }
    print_table("Ranks", rows);
}

}  // namespace

void devices_command(const SharedOptions& shared) {
    if (shared.ranks) return print_ranks_devices(shared);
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
