#pragma once

#include <optional>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/core/option.hpp"

namespace runnel {

struct OpResult {
    /// The results, in storage buffers, in the order that `runnel op NAME --help` lists.
    std::vector<Array> arrays;
    /// The form that did the work, such as "fragment", "compute" or "tuned".
    std::string form;
    /// If set, only this many rows of each array result are valid, and the rest are zeros.
    std::optional<Array> count;
    /// Remarks for the user, such as that an input was rounded.
    std::vector<std::string> notes;
};

}  // namespace runnel
