#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runnel/compute/device.hpp"

// The checks of `runnel selftest`. Each runs some work in the form that the device would choose for
// a user, and compares it with an answer that the host computes without Runnel's kernels.

namespace runnel::selftest {

/// What a check's error counts.
enum class Measure {
    /// The largest difference, over the largest expected value.
    relative,
    /// The largest difference, in units in the last place.
    ulps,
    /// The elements that differ.
    mismatches,
};

struct Finding {
    /// The kind of kernel or transfer that did the work.
    std::string form;
    double error = 0;
};

struct Check {
    std::string name;
    Measure measure = Measure::relative;
    double tolerance = 0;
    std::function<Finding(Device&)> run;
};

using Checks = std::vector<Check>;

/// Those with doubles, whose names end in 64, come last, since a device that emulates them compiles
/// them slowly.
Checks all_checks();

Checks transfer_checks();
Checks stencil_checks();
Checks pass_checks();
Checks op_checks();
Checks arithmetic_checks();

}  // namespace runnel::selftest
