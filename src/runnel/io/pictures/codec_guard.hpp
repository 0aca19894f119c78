#pragma once

#include <csetjmp>
#include <string>

#include "runnel/core/fail.hpp"

namespace runnel {

/// Turns the errors of a C codec into InputErrors. Its error handler must not return, and an
/// exception must not cross C frames, so the handler jumps back here with longjmp.
class CodecGuard {
public:
    explicit CodecGuard(const char* meaning) : meaning_(meaning) {}

    /// The jump skips destructors, so `calls` must own nothing.
    template <typename Calls>
    void run(const Calls& calls) {
        if (setjmp(return_point_) != 0) throw_input_error("{}: {}", meaning_, message_);
        calls();
    }

    [[noreturn]] void stop(const char* message) {
        message_ = message;
        std::longjmp(return_point_, 1);
    }

private:
    const char* meaning_;
    std::string message_;
    std::jmp_buf return_point_{};
};

}  // namespace runnel
