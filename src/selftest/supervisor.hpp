#pragma once

#include <optional>

#include "runnel/gl/capabilities.hpp"
#include "selftest/check.hpp"

namespace runnel::selftest {

enum class Verdict { passed, failed, not_reached };

struct Outcome {
    Verdict verdict = Verdict::not_reached;
    /// Empty if the check gave no result. If it failed so, `problem` says why.
    std::optional<Finding> finding;
    std::string problem;
    /// Wall time, with compiling and the host's answer.
    double seconds = 0;
};

struct Supervision {
    DeviceOptions device;
    /// After this time, the check that is running and those after it count as not reached.
    double total_seconds = 0;
    /// A check that takes this long counts as hung, and fails.
    double check_seconds = 0;

    /// This runs in the process that has the device, and its text goes to `on_device`.
    std::function<std::string(const gl::Capabilities&)> describe_device;
    std::function<void(const std::string&)> on_device;
    /// Called once for each check, in order, as soon as its outcome is known.
    std::function<void(const Check&, const Outcome&)> on_outcome;
};

/// Runs the checks in a child process, so that a driver that crashes, resets or hangs costs only
/// one of them. It throws only if the device does not open at the start. The calling process must
/// never have opened a device.
void supervise(const Checks& checks, const Supervision& supervision);

}  // namespace runnel::selftest
