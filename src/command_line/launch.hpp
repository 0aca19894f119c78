#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "runnel/compute/backend.hpp"

namespace runnel {

/// What `runnel run` needs to start the same simulation.
struct Launch {
    /// A built-in's name, or a path.
    std::string sketch;
    std::map<std::string, std::string> params;
    /// Files by field.
    std::map<std::string, std::string> inputs;
    /// By default 0, or the checkpoint's.
    std::optional<uint64_t> seed;
    Backend backend = Backend::automatic;
    bool debug = false;
    /// A checkpoint to go on from.
    std::string resume;
};

/// A line for a POSIX shell that runs so many more steps and draws the result into `image`.
std::string command_for(const Launch& launch, int64_t steps, const std::string& image);

}  // namespace runnel
