#pragma once

#include <fmt/format.h>
#if FMT_VERSION >= 110000
#include <fmt/ranges.h>  // fmt::join moved here.
#endif

#include <string>

namespace runnel {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format`, with the formatter compiled once. fmt is header-only here, and calling it
/// directly doubles the time that a file takes to compile.
template <typename... Args>
std::string format_text(fmt::format_string<Args...> pattern, Args&&... args) {
#if FMT_VERSION >= 110100
    return format_arguments(pattern.get(), fmt::make_format_args(args...));
#else
    return format_arguments(pattern, fmt::make_format_args(args...));
#endif
}

}  // namespace runnel
