#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace runnel {

/// Where a line of GLSL or TOML was written.
struct Origin {
    std::string file;
    int line = 0;
};

/// Throws an InputError that reads "file:line: error: message".
[[noreturn]] void throw_input_error(const Origin& origin, std::string_view message);

/// Parses the file and line at the start of such a message, if it has them.
std::optional<Origin> origin_of(std::string_view message);

}  // namespace runnel
