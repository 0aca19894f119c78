#pragma once

#include <utility>

#include "runnel/core/error.hpp"
#include "runnel/core/format.hpp"

namespace runnel {

/// Throws an InputError.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
    throw InputError(format_text(message, std::forward<Args>(args)...));
}

/// Throws a RunError.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw RunError(format_text(message, std::forward<Args>(args)...));
}

}  // namespace runnel
