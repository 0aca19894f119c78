#pragma once

#include <functional>

namespace runnel {

/// Writes it to standard error.
void print_error(const char* message);

/// Runs a program's work, and prints what it throws: 0 if it is done, 2 for bad input, else 1.
int exit_status_of(const std::function<void()>& work);

}  // namespace runnel
