#pragma once

#include <map>
#include <string>

namespace runnel {

/// A named choice of params.
struct Preset {
    std::string name;
    /// Values of params by name, as typed after `--set NAME=`.
    std::map<std::string, std::string> params;
    /// The viewer starts again when it is chosen, since it may not work from another state.
    bool restarts = false;
};

}  // namespace runnel
