#pragma once

#include <filesystem>
#include <optional>

#include "runnel/core/host_array.hpp"

// A file's extension chooses its format; docs/files.md lists them. What is written appears whole or
// not at all.

namespace runnel {

struct ArrayFromFile {
    HostArray array;
    /// Remarks for the user, such as text columns that were left out.
    std::vector<std::string> notes;
};

/// The path of a table may be followed by the columns to take: "bodies.csv:x,y,z", and that of an
/// archive by an array's name: "state.npz:u" or "state.h5:run/u". Without `dtype`, the array keeps
/// the file's own.
ArrayFromFile open_array(const std::string& source, std::optional<DType> dtype = {});
void save_array(const std::filesystem::path& path, const HostArray& array);
/// Saves what `Simulation::draw` gives, as PNG or JPEG.
void save_picture(const std::filesystem::path& path, const HostArray& pixels);

}  // namespace runnel
