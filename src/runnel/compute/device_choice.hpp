#pragma once

#include <functional>
#include <optional>

#include "runnel/gl/context.hpp"
#include "runnel/gl/egl_context.hpp"

namespace runnel {

struct DeviceEntry {
    int index = 0;
    /// Empty if the device cannot be used; `problem` then says why.
    std::optional<gl::Capabilities> capabilities;
    std::string problem;
};

struct DefaultDevice {
    int index = 0;
    /// Completes "It is the default, as ...".
    std::string reason;
};

/// A device that a rank could take.
struct UsableCard {
    int index = 0;
    /// The same in every process of this host, whichever other devices each can see.
    std::string name;
};

/// Tries every device. If none is usable, throws a RunError with the likely causes.
std::vector<DeviceEntry> list_devices(bool strict);

/// Chooses the GPU with the most dedicated memory, then an integrated GPU, and then a software
/// renderer. The first of equals wins. `try_device` returns nothing for an unusable device. It is
/// slow, so it is not called for those that cannot win, such as a second GPU of one model.
std::optional<DefaultDevice> choose_default_device(
    std::span<const gl::EglDevice> devices,
    const std::function<std::optional<gl::Capabilities>(int index)>& try_device);

/// The one of `list_devices` that `open_device` takes when it is given no choice.
DefaultDevice default_among(const std::vector<DeviceEntry>& devices);

/// `choice` is a device's index or part of its name. If it is empty, this opens the default device.
std::shared_ptr<gl::Context> open_device(const std::string& choice, bool strict);

/// The devices that match `choice`, best first, and each card once. It has a software renderer only
/// if no GPU matches. Unless `choice` is an index, it has only cards that CUDA_VISIBLE_DEVICES
/// allows. Throws as `open_device` does if there is none.
std::vector<UsableCard> usable_cards(const std::string& choice, bool strict);

/// The renderer's name, marked if it is not a GPU.
std::string device_label(const gl::Capabilities& capabilities);

}  // namespace runnel
