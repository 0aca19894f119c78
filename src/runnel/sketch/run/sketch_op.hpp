#pragma once

#include <list>

#include "runnel/registry/registry.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {

/// How a call is to be run, apart from the op's own options.
struct SketchOpMode {
    /// As in `RunOptions`.
    std::shared_ptr<DebugLog> debug;
    /// The caller computes in doubles, so the op does whatever its inputs are.
    bool in_doubles = false;
};

/// Runs sketches that have an `[op]` table on one device. It keeps the latest runs, so that another
/// call with the same shapes starts one again, and neither plans nor compiles.
class SketchOpRuns {
public:
    /// The arguments must have been checked against the op's declaration.
    OpResult call(Device& device, const Sketch& sketch, const std::vector<Array>& inputs,
                  const OptionValues& options, Backend backend, SketchOpMode mode);

private:
    using Arrays = std::map<std::string, Array>;
    using Settings = std::map<std::string, std::string>;

    struct KeptRun {
        /// All that the run's plan follows from.
        std::string key;
        SketchRun run;
        /// The starting values that came from the sketch's own files.
        Arrays data;
        int64_t bytes = 0;
    };

    /// A run that is past `[[init]]`. It is not in the list, so one that fails is dropped.
    KeptRun start(Device& device, const Sketch& sketch, Arrays inputs, const Settings& settings,
                  uint64_t seed, Backend backend, const SketchOpMode& mode);
    /// Drops the oldest runs, until those that are left take little of the device's memory.
    void trim(const Device& device, size_t min_count);

    /// The latest comes first.
    std::list<KeptRun> runs_;
};

/// The op that an op pass runs. One that is a sketch has runs of its own.
Op op_of(const PassSpec& pass, SketchOpMode mode);

}  // namespace runnel
