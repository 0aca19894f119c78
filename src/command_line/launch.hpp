#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "runnel/compute/backend.hpp"

namespace runnel {

/// How the viewer started a simulation: all that `runnel run` needs to start the same one.
struct Launch {
    /// A built-in's name, or a path.
    std::string sketch;
    std::map<std::string, std::string> params;
    /// Input files by field.
    std::map<std::string, std::string> inputs;
    /// The default is 0, or the checkpoint's seed.
    std::optional<uint64_t> seed;
    Backend backend = Backend::automatic;
    bool debug = false;
    /// The checkpoint to resume, or empty.
    std::string resume;
};

/// A `runnel run` command for a POSIX shell, which takes `steps` steps and draws `image`.
std::string command_for(const Launch& launch, int64_t steps, const std::string& image);

}  // namespace runnel
