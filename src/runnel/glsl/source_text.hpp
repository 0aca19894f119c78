#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runnel/core/fail.hpp"

namespace runnel {

struct SourceLine {
    std::string code;
    Origin origin;
    /// The line as its author wrote it, for messages.
    std::string written;
    /// Part of `code` came from expanding macros.
    bool expanded = false;
};

/// GLSL without comments, each line knowing its origin.
using SourceText = std::vector<SourceLine>;

/// Formats "file:line: error: message", with the source line below it.
std::string error_at(const SourceLine& line, std::string_view message);
[[noreturn]] void throw_input_error(const SourceLine& line, std::string_view message);

/// The text of the file at a path, or nothing if there is none.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Reads the files under shaders/ and assets/ that are built into the program.
std::optional<std::string> read_embedded(const std::string& path);

/// The length of the string literal at the start of `code`, or 0 if there is no complete one.
size_t string_literal_length(std::string_view code);

/// Splits `text` into lines and expands each `#include "file"`, looked up beside the including
/// file. A file counts once, however often it is included.
SourceText expand_includes(std::string_view text, const Origin& start, const FileReader& read);

/// One of the engine's own files, by its path under shaders/.
SourceText engine_text(const std::string& path);

}  // namespace runnel
