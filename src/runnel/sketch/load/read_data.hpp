#pragma once

#include <filesystem>

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads the files that the entries of `[fields]` and `[equations]` name, as the fields' starting
/// values.
void read_data_files(const TomlValue& root, const std::filesystem::path& folder,
                     const FileReader& read, Sketch& sketch);

}  // namespace runnel
