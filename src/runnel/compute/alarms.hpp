#pragma once

#include <optional>

#include "runnel/compute/kernel.hpp"

namespace runnel {

/// Errors that only a kernel can find, such as an index out of range. A kernel raises a flag, and
/// the host reads it when it next waits for the device anyway, so ops chain without a trip to it.
class Alarms {
public:
    explicit Alarms(std::shared_ptr<gl::Context> context) : context_(std::move(context)) {}

    /// The arguments with which a kernel can raise this message; see ops/kernel/arrays.glsl.
    Arguments arm(const std::string& message);
    /// Throws a RunError with the first message that was raised since the last check.
    void check();

private:
    std::shared_ptr<gl::Context> context_;
    std::optional<Array> flags_;
    std::vector<std::string> armed_;
};

}  // namespace runnel
