#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/core/communicator.hpp"
#include "runnel/sketch/plan/splitting.hpp"

namespace runnel {

/// Each rank's speed at work like the sketch's, in a common unit. All ranks time a kernel at once,
/// so those that share a device find their part of it. Like devices that are close get one figure.
std::vector<double> measure_speeds(Communicator& ranks, Device& device, const SplitSurvey& survey);

}  // namespace runnel
