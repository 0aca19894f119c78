#pragma once

#include "runnel/glsl/print_format.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

constexpr int max_printed_values = 16;

/// One `printf` or `assert` in a user's code.
struct DebugCall {
    /// Empty for a `printf`.
    std::string condition;
    PrintFormat format;
};

/// Checks each `printf` and `assert`. With `debug` they become calls into
/// sketch/codegen/debug.glsl, which identify each by its index in the result; without it they are
/// removed. Code that defines its own `printf` or `assert` is left alone.
std::vector<DebugCall> rewrite_debug_calls(SourceText& text, const Sketch& sketch, bool debug);

}  // namespace runnel
