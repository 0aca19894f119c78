#pragma once

#include "viewer/text/text_buffer.hpp"

namespace runnel::viewer {

struct ErrorMark {
    std::string file;
    /// From 0, in the file as it was saved.
    int line = 0;
    std::string message;
};

/// A mark for every line of the messages that reads "file:line: error: ...".
std::vector<ErrorMark> error_marks(const std::vector<std::string>& messages);
/// The part of a line to underline: the name that the message quotes, or else all its code.
TextRange blamed_part(std::string_view line, std::string_view message);

}  // namespace runnel::viewer
