#pragma once

#include <optional>

#include "runnel/gl/context.hpp"

namespace runnel {

struct DeviceEntry {
    int index = 0;
    /// Empty if the device cannot be used; `problem` then says why.
    std::optional<gl::Capabilities> capabilities;
    std::string problem;
};

/// Tries every device. If none is usable, throws a RunError with the likely causes.
std::vector<DeviceEntry> list_devices(bool strict);

/// `choice` is a device's index or part of its name. If it is empty, this opens the first GPU, or
/// failing that a software renderer.
std::shared_ptr<gl::Context> open_device(const std::string& choice, bool strict);

/// The renderer's name, marked if it is not a GPU.
std::string device_label(const gl::Capabilities& capabilities);

}  // namespace runnel
