#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runnel/core/origin.hpp"

namespace runnel::viewer {

/// One row of the errors panel.
struct ListedError {
    std::optional<Origin> origin;
    /// The first line, without the origin.
    std::string message;
    /// The lines after that, such as the code at fault.
    std::string details;

    /// The file's name and the line, as in "heat.glsl:12"; empty if there is no origin.
    std::string place() const;
};

/// The messages with each error apart, since a failed compile has many in one.
std::vector<ListedError> list_errors(const std::vector<std::string>& messages);

/// Fills the rest of the current panel. If they are `clickable`, returns the origin of the error
/// that the user clicked.
std::optional<Origin> draw_error_list(const std::vector<ListedError>& errors, bool clickable);

}  // namespace runnel::viewer
