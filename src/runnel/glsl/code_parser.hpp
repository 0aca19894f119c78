#pragma once

#include "runnel/glsl/arithmetic.hpp"
#include "runnel/glsl/double_arrays.hpp"
#include "runnel/glsl/symbols.hpp"

namespace runnel {

struct ParsedCode {
    CodeEdits edits;
    MathNeeds needs;
    /// The user's code declares or indexes an array that is written as one of doubles.
    bool has_double_arrays = false;
    DoubleArrays double_arrays;
    /// The operations on what is written as a double, in functions too that nothing calls.
    std::vector<DoubleOperation> double_operations;
    std::map<std::string, std::vector<UserFunction>> functions;
    /// The first token that could not be read. Only the code before it has been edited.
    std::optional<size_t> syntax_error;
};

/// Reads GLSL whose macros have been expanded, and gives the edits that arithmetic.hpp describes.
/// Mistakes are left for the driver's compiler to report.
ParsedCode parse_code(const SourceText& text, const std::vector<Token>& tokens,
                      const OuterNames& outer, const ArithmeticRules& rules);

}  // namespace runnel
