#pragma once

#include <functional>
#include <optional>
#include <string>

namespace runnel {

struct Failure {
    /// The exit status: 2 for bad input, otherwise 1.
    int status = 1;
    std::string message;
};

/// Runs `work`, and returns what it throws.
std::optional<Failure> failure_of(const std::function<void()>& work);

/// Writes the message to standard error, after "runnel: " unless it starts with a file and line.
void print_error(const char* message);

/// Runs `work` and prints what it throws. Returns 0 on success, 2 for bad input, otherwise 1.
int exit_status_of(const std::function<void()>& work);

}  // namespace runnel
