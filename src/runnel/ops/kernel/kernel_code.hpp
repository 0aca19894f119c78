#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// The GLSL of a user's stream kernel, and the names that its template declares.
struct KernelCode {
    SourceText text;
    /// Every float in the code becomes a double, as in a pass that writes a double field.
    bool in_doubles = false;
    /// Each one's type, before any float becomes a double.
    std::map<std::string, std::string> variables;
    /// The types of each one's result, and then of its parameters.
    std::map<std::string, std::vector<std::string>> functions;

    /// What a GLSL type becomes in the edited code.
    std::string actual(const std::string& type) const;
};

struct EditedCode {
    /// It starts with the functions that the edits call.
    SourceText text;
    /// Any array of doubles in it is one that the user declared as floats.
    bool arrays_may_round = false;
};

/// Gives the code the arithmetic of docs/arithmetic.md.
EditedCode edit_kernel_code(const KernelCode& code);

}  // namespace runnel
