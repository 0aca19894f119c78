#pragma once

#include <functional>

namespace runnel {

/// Writes the message to standard error, after "runnel: " unless it starts with a file and line.
void print_error(const char* message);

/// Runs `work` and prints what it throws. Returns 0 on success, 2 for bad input, otherwise 1.
int exit_status_of(const std::function<void()>& work);

}  // namespace runnel
