#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"

namespace runnel::bench {

struct Settings {
    /// The side of a matrix or grid, or the number of items. The default suits the device.
    std::optional<int64_t> size;
    /// If set, only this back end is timed.
    std::optional<Backend> backend;
};

/// One way of doing one benchmark's work, checked and then timed.
struct Row {
    std::string benchmark;
    /// "fragment", "tuned", ...
    std::string variant;
    int64_t size = 0;
    /// The median of the timed repeats, in `unit`.
    double rate = 0;
    /// "GFLOP/s", "Gcells/s", ...
    std::string unit;
    /// The largest difference from a float64 reference, relative to the largest reference value.
    double error = 0;
    /// The rate as a share of the device's measured arithmetic or memory speed; none for a CPU row.
    std::optional<double> share_of_ceiling;
    /// Why the row was not measured, if it was not.
    std::string skipped;
    /// The device memory that a simulation on a grid holds while it steps, over its cells.
    std::optional<double> bytes_per_cell;
};

/// Receives each row as soon as it is measured.
using Report = const std::function<void(const Row&)>&;

/// The customary operation count for one pair of bodies, which turns pairs/s into FLOP/s.
constexpr double operations_per_pair = 20;

struct Benchmark {
    std::string name;
    std::string help;
    /// Reports each row as it is measured. A wrong result is a RunError.
    std::function<void(Device&, const Settings&, Report)> run;
};

const std::vector<Benchmark>& benchmarks();

}  // namespace runnel::bench
