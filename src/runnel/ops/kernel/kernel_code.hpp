#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// The GLSL of a user's stream kernel, and the names that its template declares.
struct KernelCode {
    SourceText text;
    /// Every float in the code becomes a double, as in a pass that writes a double field.
    bool in_doubles = false;
    /// The type of each variable, before any float becomes a double.
    std::map<std::string, std::string> variables;
    /// For each function, its result type and then its parameter types.
    std::map<std::string, std::vector<std::string>> functions;

    /// The type that `type` becomes in the edited code.
    std::string actual(const std::string& type) const;
};

struct EditedCode {
    /// The user's code, preceded by the functions that the edits call.
    SourceText text;
    /// True if all arrays of doubles were declared as floats, so a driver may round them to floats.
    bool arrays_may_round = false;
};

/// Rewrites the code to follow the rules of docs/arithmetic.md.
EditedCode edit_kernel_code(const KernelCode& code);

}  // namespace runnel
