#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/core/option.hpp"

namespace runnel {

struct OpResult {
    /// In the order that `runnel op NAME --help` lists, in storage buffers.
    std::vector<Array> arrays;
    /// The form that did the work, such as "fragment", "compute" or "tuned".
    std::string form;
    /// If set, each result but this scalar has only so many rows, and zeros after them.
    std::optional<Array> count;
    /// Things to tell the user.
    std::vector<std::string> notes;
};

/// Any op or solver that `runnel list` shows, with its options named as on the command line.
OpResult run_op(Device& device, std::string_view name, const std::vector<Array>& inputs,
                const OptionValues& options = {}, Backend backend = Backend::automatic);

}  // namespace runnel
