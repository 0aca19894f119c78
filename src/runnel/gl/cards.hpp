#pragma once

#include <optional>
#include <string>
#include <vector>

namespace runnel::gl {

/// What tells one of EGL's devices from another of the same model. Either part may be empty.
struct CardIdentity {
    std::string pci_address;
    /// Its 16 bytes.
    std::string uuid;
};

/// Takes an index into `list_egl_devices`, and does not open the device.
CardIdentity identify_card(int device_index);

/// The UUIDs of the NVIDIA cards that CUDA_VISIBLE_DEVICES leaves. Schedulers hand
/// out cards through that variable, and EGL ignores it. Nothing if it is not set, or if there is no
/// CUDA driver to ask.
std::optional<std::vector<std::string>> cuda_visible_uuids();

}  // namespace runnel::gl
