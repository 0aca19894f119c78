#pragma once

#include <memory>
#include <string>

#include "runnel/core/origin.hpp"

namespace runnel {

/// The `file` that a field starts from. It may be large, so only a run that needs it reads it.
struct DataFile {
    Origin origin;
    /// As `load_array` takes it: a path, and perhaps columns or an array's name after a colon.
    std::string source;
    /// The file must lie in this folder. Empty if the user's own program chose the file.
    std::string folder;
    /// The file is built into the program.
    bool is_embedded = false;
    /// The bytes of a nested op's file, as the outer sketch read them. Nothing is then read from
    /// `source`.
    std::shared_ptr<const std::string> bytes;
    /// The file's size and time when the sketch was loaded, which tell whether it was edited.
    std::string stamp;
};

}  // namespace runnel
