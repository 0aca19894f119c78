#pragma once

#include <utility>

#include "runnel/core/error.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/origin.hpp"

namespace runnel {

template <typename... Args>
[[noreturn]] void throw_input_error(fmt::format_string<Args...> message, Args&&... args) {
    throw InputError(format_text(message, std::forward<Args>(args)...));
}

/// The message starts with the file and line of `place`, an Origin or a SourceLine.
template <typename Place, typename First, typename... Args>
requires std::is_class_v<Place> &&(!std::is_convertible_v<Place, std::string_view>)
    [[noreturn]] void throw_input_error(const Place& place,
                                        fmt::format_string<First, Args...> message, First&& first,
                                        Args&&... args) {
    throw_input_error(
        place, format_text(message, std::forward<First>(first), std::forward<Args>(args)...));
}

template <typename Exception, typename... Args>
[[noreturn]] void throw_error(fmt::format_string<Args...> message, Args&&... args) {
    throw Exception(format_text(message, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void throw_run_error(fmt::format_string<Args...> message, Args&&... args) {
    throw RunError(format_text(message, std::forward<Args>(args)...));
}

}  // namespace runnel
