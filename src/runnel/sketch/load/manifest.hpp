#pragma once

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads the sketch.toml at `path` and the GLSL files that it names.
Sketch read_manifest(const std::string& path, const FileReader& read);

}  // namespace runnel
