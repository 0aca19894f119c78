#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::selftest {

/// Starts the sketch in this folder of assets/selftest, as for a long run, from these fields.
SketchRun start_sketch(Device& device, const std::string& folder,
                       const std::map<std::string, HostArray>& fields, RunOptions options = {});

/// The steps that one launch of the sketch's deepest kernel takes.
int steps_per_launch(const SketchRun& run);

/// That kernel's form and main settings, in the words of `runnel check --plan`.
std::string describe_step(const SketchRun& run);

}  // namespace runnel::selftest
