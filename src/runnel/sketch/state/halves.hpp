#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/core/host_array.hpp"

// Arrays of floats as IEEE halves, whose bits are the elements of a uint16 array.

namespace runnel {

Array to_halves(Device& device, const Array& floats);
Array from_halves(Device& device, const Array& halves);

/// Refuses floats of which a finite one would become infinite, or which would all become 0.
void require_half_range(const HostArray& floats, std::string_view field);
/// The same on the device, which it waits for.
void require_half_range(Device& device, const Array& floats, std::string_view field);

}  // namespace runnel
