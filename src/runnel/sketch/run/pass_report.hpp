#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runnel/compute/backend.hpp"

namespace runnel {

struct PhasePlan;

/// A pass as the front ends show it.
struct PassReport {
    std::string name;
    /// `fragment` or `compute`: the kind of shader that runs.
    Backend backend = Backend::compute;
    /// "cells", "fused", "tiled", "cell list", "raw" or "op".
    std::string form;
    /// The most runs that one trip to memory makes.
    int steps_per_pass = 1;
    /// Device time of the runs that have finished.
    double seconds = 0;
    /// The cells, or else the pairs, that the pass works on in one step.
    double cells = 0;
    double pairs = 0;
    /// The bytes that one step would move if each run read and wrote its fields once.
    double bytes = 0;
    /// For a neighbors pass that ranks share, the particles that they have all sent so far: as
    /// ghosts, and to stay.
    std::optional<int64_t> ghosts;
    std::optional<int64_t> migrants;
};

/// The reports of a phase's passes, with no time yet.
std::vector<PassReport> report_passes(const PhasePlan& phase);

}  // namespace runnel
