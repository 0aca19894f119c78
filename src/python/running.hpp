#pragma once

#include <list>

#include "python/bindings.hpp"
#include "python/ranks.hpp"
#include "runnel/library/live_feed.hpp"
#include "runnel/sketch/run/checkpoint_files.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

// What lies behind Python's Simulation.

namespace runnel::python {

using Texts = std::map<std::string, std::string>;

/// The TOML of a dict, and the files that the program itself chose.
using DictManifest = std::pair<std::string, std::set<std::string>>;

struct Running {
    SketchRun simulation;
    std::shared_ptr<DebugLog> log;
    std::vector<std::string> notes;
    CheckpointFiles checkpoints;
    /// Set if the simulation is split between ranks.
    std::optional<Sharing> sharing;
    int64_t batch = 1;
    std::list<LiveFeed> windows;
    /// Counts the changes of the state and params, for the windows.
    int64_t version = 0;
};

/// Takes `lambda_` for `lambda`: Python or the constructor may have its own use for a param's name.
Texts by_param_name(const Sketch& sketch, const Texts& keywords);

/// `sketch_name` may be left out if there is a checkpoint to resume, since that names its sketch.
std::shared_ptr<Running> open_sketch(
    std::optional<std::string> sketch_name, const std::optional<DictManifest>& manifest,
    Texts params, const Texts& input_files, const std::map<std::string, py::buffer>& buffers,
    const std::map<std::string, Value>& device_arrays, const std::optional<std::string>& resume,
    std::optional<uint64_t> seed, const std::string& backend, bool debug, const Sweep& sweep,
    const std::vector<std::string>& own_keywords);

}  // namespace runnel::python
