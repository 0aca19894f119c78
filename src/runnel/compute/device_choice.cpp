#include "runnel/compute/device_choice.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/egl_context.hpp"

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

int device_count() {
    try {
        return gl::egl_device_count();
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

bool matches(const std::string& choice, int index, const gl::Capabilities& device) {
    if (choice.empty()) return !device.software;
    // Small numbers are indices; larger ones, such as 4090, are parts of names.
    if (choice.size() <= 2 && parse_number(choice)) return choice == std::to_string(index);
    return lower_case(device_label(device)).find(lower_case(choice)) != std::string::npos;
}

}  // namespace

std::vector<DeviceEntry> list_devices(bool strict) {
    std::vector<DeviceEntry> devices;
    for (int index = 0, count = device_count(); index < count; ++index) {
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

std::shared_ptr<gl::Context> open_device(const std::string& choice, bool strict) {
    std::shared_ptr<gl::Context> software;
    for (int index = 0, count = device_count(); index < count; ++index) {
        try {
            auto context = std::make_shared<gl::Context>(index, strict);
            if (matches(choice, index, context->capabilities())) return context;
            if (choice.empty() && !software) software = std::move(context);
        } catch (const RunError&) {
            // If no other device suits, the list below shows this one's problem.
        }
    }
    if (software) return software;
    throw_input_error("no usable device matches '{}'. The devices are:{}", choice,
                      describe_devices(list_devices(strict)));
}

std::string device_label(const gl::Capabilities& capabilities) {
    return capabilities.renderer + (capabilities.software ? " [software renderer]" : "");
}

}  // namespace runnel
