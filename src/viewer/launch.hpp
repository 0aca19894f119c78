#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "runnel/compute/backend.hpp"

namespace runnel::viewer {

/// What `runnel run` needs to start the same simulation.
struct Launch {
    /// A built-in's name, or a path.
    std::string sketch;
    std::map<std::string, std::string> params;
    /// Files by field.
    std::map<std::string, std::string> inputs;
    uint64_t seed = 0;
    Backend backend = Backend::automatic;
    bool debug = false;
};

/// "warm" for the folder work/warm and for its sketch.toml.
std::string short_name_of(const std::string& sketch);

/// A line for a POSIX shell that runs so many steps and draws the result into `image`.
std::string command_for(const Launch& launch, int64_t steps, const std::string& image);

}  // namespace runnel::viewer
