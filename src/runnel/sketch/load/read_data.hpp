#pragma once

#include <filesystem>

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Lists the files that the entries of `[fields]` and `[equations]` name, as the fields' starting
/// values. It opens none of them.
void read_data_files(const TomlValue& root, const std::filesystem::path& folder, Sketch& sketch);

/// Whether the file lies in the folder, after following links.
bool lies_in_folder(const std::filesystem::path& file, const std::filesystem::path& folder);
/// What `DataFile::stamp` would be now.
std::string present_stamp(const DataFile& data);
/// The path of the data's file. Refuses one that is missing, or that the sketch may not read.
std::filesystem::path readable_file(const DataFile& data);
void copy_data_file(const DataFile& data, std::ostream& out);
/// Copies a file of any size, without holding it in memory.
void copy_file_into(const std::filesystem::path& file, std::ostream& out);

}  // namespace runnel
