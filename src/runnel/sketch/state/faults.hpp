#pragma once

#include "runnel/compute/device_errors.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {

/// What a message must know about a generated kernel to describe its faults: reads beyond the
/// radius or an array, scatters outside a field, and loops that the driver cut short.
struct FaultSite {
    Kernel kernel;
    /// The pass or metric that the kernel runs.
    std::string name;
    Origin origin;
    int rank;
    int radius;
    /// A field on the kernel's grid, for the viewer to show; empty if there is none.
    std::string field;
    /// The name and grid of each field that the kernel scatters to.
    std::vector<std::pair<std::string, Grid>> scattered;
    /// For a fused kernel, the name and radius of each of its passes.
    std::vector<std::pair<std::string, int>> parts;
};

/// Returns the arguments of sketch/codegen/faults.glsl, through which the kernel reports faults.
Arguments watch_faults(DeviceErrors& errors, FaultSite site);

/// Formats a cell as "(3, 4)".
std::string describe_cell(const std::array<int32_t, 3>& cell, int rank);

}  // namespace runnel
