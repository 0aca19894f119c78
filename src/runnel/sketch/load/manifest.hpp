#pragma once

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads the sketch.toml at `path` and the GLSL files that it names. `in_doubles` overrides its
/// precision.
Sketch read_manifest(const std::string& path, const FileReader& read, bool in_doubles = false);

}  // namespace runnel
