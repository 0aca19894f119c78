#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

// What panels tell the end-to-end tests about themselves, through the status file.

namespace runnel::viewer {

using StatusValue =
    std::variant<bool, double, std::string, std::vector<double>, std::vector<std::string>>;

/// The file that RUNNEL_VIEWER_STATUS names; null if there is none.
const char* status_path();
/// Puts a value into this frame's status. A `path` of "editor/line" is the key "line" in "editor".
void note_status(const std::string& path, StatusValue value);
/// Returns and clears the values that were noted since the last call.
std::map<std::string, StatusValue> take_status_notes();

}  // namespace runnel::viewer
