#pragma once

#include <filesystem>

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads an op pass's op, inputs and options, and checks them against the op's declaration. An
/// op that is not built in is looked for in `folder`.
void read_op_entry(const TomlValue& entry, const Sketch& sketch,
                   const std::filesystem::path& folder, const FileReader& read, PassSpec& pass);

}  // namespace runnel
