#include "runnel/compute/device_choice.hpp"

#include <algorithm>
#include <map>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/cards.hpp"
#include "runnel/gl/device_memory.hpp"

namespace runnel {
namespace {

[[noreturn]] void fail_without_device(std::string_view found) {
    throw_run_error(
        "no usable OpenGL 4.3 device: {}\n"
        "Likely causes:\n"
        "  - EGL is not installed. On Debian and Ubuntu, libegl1, libegl-mesa0 and "
        "libgl1-mesa-dri\n"
        "    give Mesa's drivers, with llvmpipe for machines that have no GPU.\n"
        "  - In Docker, NVIDIA's graphics driver is left out unless the container starts with\n"
        "    --gpus all -e NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility\n"
        "    and has libegl1 and /usr/share/glvnd/egl_vendor.d/10_nvidia.json.\n"
        "  - The user may not open /dev/dri/renderD* (join the render group), or the GPU's driver\n"
        "    is older than OpenGL 4.3.",
        found);
}

std::vector<gl::EglDevice> listed_devices() {
    try {
        return gl::list_egl_devices();
    } catch (const RunError& error) {
        fail_without_device(error.what());
    }
}

std::string describe_devices(const std::vector<DeviceEntry>& devices) {
    std::string lines;
    for (const DeviceEntry& device : devices) {
        lines += format_text("\n  {}: {}", device.index,
                             device.capabilities ? device_label(*device.capabilities)
                                                 : "unusable, because " + device.problem);
    }
    return lines;
}

/// Returns null for an unusable device, whose problem `list_devices` gives.
std::shared_ptr<gl::Context> try_open(int index, bool strict) {
    try {
        return std::make_shared<gl::Context>(index, strict);
    } catch (const RunError&) {
        return nullptr;
    }
}

/// A device with a higher rank makes a better default. A card may not report its memory.
int64_t rank_of(const gl::Capabilities& device) {
    return device.software ? -2 : device.integrated ? -1 : device.memory_bytes;
}

std::string reason_for(const gl::Capabilities& chosen, int gpus, int equals) {
    if (chosen.software) return "no GPU is usable";
    if (gpus == 1) return "it is the only usable GPU";
    if (chosen.integrated) return "it is the first of the GPUs, which are all integrated";
    if (chosen.memory_bytes == 0) return "it is the first GPU that is not integrated";
    return equals > 1 ? "it is the first of the GPUs with the most dedicated memory"
                      : "it is the GPU with the most dedicated memory";
}

// Only one context is open at a time. The flags of OpenGL's extensions belong to the process, and
// are those of the context that was opened last, so that must be the chosen one.
std::shared_ptr<gl::Context> open_default(bool strict) {
    std::shared_ptr<gl::Context> latest;
    int latest_index = -1;
    const auto chosen = choose_default_device(listed_devices(), [&](int index) {
        latest.reset();
        latest = try_open(index, strict);
        latest_index = index;
        return latest ? std::optional(latest->capabilities()) : std::nullopt;
    });
    if (!chosen || chosen->index == latest_index) return latest;
    latest.reset();
    return try_open(chosen->index, strict);
}

/// Small numbers are indices; larger ones, such as 4090, are parts of names.
bool names_index(const std::string& choice) {
    return choice.size() <= 2 && parse_number(choice);
}

bool has_in_name(const gl::Capabilities& device, const std::string& choice) {
    return lower_case(device_label(device)).find(lower_case(choice)) != std::string::npos;
}

[[noreturn]] void fail_without_match(const std::string& choice, bool strict) {
    throw_input_error("no usable device matches '{}'. The devices are:{}", choice,
                      describe_devices(list_devices(strict)));
}

/// Two drivers may list one card, and then give it the same address.
std::string name_of_card(const gl::CardIdentity& card, int index) {
    if (!card.pci_address.empty()) return card.pci_address;
    return card.uuid.empty() ? format_text("device {}", index)
                             : format_text("{:016x}", stable_hash(card.uuid));
}

std::shared_ptr<gl::Context> open_matching(const std::string& choice, bool strict) {
    const bool is_index = names_index(choice);
    const int64_t count = std::ssize(listed_devices());
    for (int index = 0; index < count; ++index) {
        if (is_index && choice != std::to_string(index)) continue;
        auto context = try_open(index, strict);
        if (!context) continue;
        if (is_index || has_in_name(context->capabilities(), choice)) return context;
    }
    return nullptr;
}

}  // namespace

std::vector<DeviceEntry> list_devices(bool strict) {
    std::vector<DeviceEntry> devices;
    const int64_t count = std::ssize(listed_devices());
    for (int index = 0; index < count; ++index) {
        try {
            devices.push_back({index, gl::Context(index, strict).capabilities()});
        } catch (const RunError& error) {
            devices.push_back({index, std::nullopt, error.what()});
        }
    }
    if (std::ranges::all_of(devices, [](const auto& device) { return !device.capabilities; })) {
        fail_without_device(devices.empty() ? "EGL lists no devices" : describe_devices(devices));
    }
    return devices;
}

std::optional<DefaultDevice> choose_default_device(
    std::span<const gl::EglDevice> devices,
    const std::function<std::optional<gl::Capabilities>(int index)>& try_device) {
    std::map<std::string, gl::Capabilities> usable_models;
    gl::Capabilities best;
    int best_index = -1;
    int gpus = 0;
    int equals = 0;
    for (int index = 0; index < std::ssize(devices); ++index) {
        const auto& [model, is_software] = devices[index];
        if (is_software && best_index >= 0) continue;
        const auto twin = usable_models.find(model);
        const auto device = twin == usable_models.end() ? try_device(index) : twin->second;
        if (!device) continue;
        if (!model.empty()) usable_models.emplace(model, *device);
        if (!device->software) ++gpus;
        if (best_index < 0 || rank_of(*device) > rank_of(best)) {
            best = *device;
            best_index = index;
            equals = 0;
        }
        if (rank_of(*device) == rank_of(best)) ++equals;
    }
    if (best_index < 0) return std::nullopt;
    return DefaultDevice{best_index, reason_for(best, gpus, equals)};
}

DefaultDevice default_among(const std::vector<DeviceEntry>& devices) {
    const auto look_up = [&](int index) { return devices.at(index).capabilities; };
    const std::optional<DefaultDevice> chosen = choose_default_device(listed_devices(), look_up);
    if (!chosen) fail_without_device(describe_devices(devices));
    return *chosen;
}

std::shared_ptr<gl::Context> open_device(const std::string& choice, bool strict) {
    if (auto context = choice.empty() ? open_default(strict) : open_matching(choice, strict))
        return context;
    fail_without_match(choice, strict);
}

std::vector<UsableCard> usable_cards(const std::string& choice, bool strict) {
    const bool is_index = names_index(choice);
    const std::vector<gl::EglDevice> devices = listed_devices();
    const auto allowed = is_index ? std::nullopt : gl::cuda_visible_uuids();
    std::multimap<int64_t, UsableCard, std::greater<>> ranked;
    for (int index = 0; index < std::ssize(devices); ++index) {
        if (is_index && choice != std::to_string(index)) continue;
        if (devices[index].software && !ranked.empty()) continue;
        const gl::CardIdentity card = gl::identify_card(index);
        const auto context = try_open(index, strict);
        if (!context) continue;
        const gl::Capabilities& device = context->capabilities();
        if (!is_index && !has_in_name(device, choice)) continue;
        if (allowed && gl::has_nvidia_driver(device) && !card.uuid.empty() &&
            std::ranges::count(*allowed, card.uuid) == 0) {
            continue;
        }
        ranked.emplace(rank_of(device),
                       UsableCard{index, device.software ? "software" : name_of_card(card, index)});
    }
    if (ranked.empty()) fail_without_match(choice, strict);
    std::vector<UsableCard> cards;
    for (const auto& [rank, card] : ranked) {
        const bool is_spare = card.name == "software" && !cards.empty();
        if (!is_spare && std::ranges::count(cards, card.name, &UsableCard::name) == 0)
            cards.push_back(card);
    }
    return cards;
}

std::string device_label(const gl::Capabilities& capabilities) {
    return capabilities.renderer + (capabilities.software ? " [software renderer]" : "");
}

}  // namespace runnel
