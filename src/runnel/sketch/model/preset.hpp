#pragma once

#include <map>
#include <string>

namespace runnel {

/// A named choice of params.
struct Preset {
    std::string name;
    /// Values of params by name, as typed after `--set NAME=`.
    std::map<std::string, std::string> params;
};

}  // namespace runnel
