#pragma once

#include <vector>

#include "runnel/sketch/model/sketch.hpp"

// The expressions of equations, as trees. Their operators are Python's and GLSL's together.

namespace runnel {

struct Syntax {
    enum class Kind {
        number,
        imaginary,
        name,
        /// `text` is the function, field or operator, and `parts` are its arguments.
        call,
        operation,
        /// `text` names components of `parts[0]`.
        member,
        /// `parts[0][parts[1]]`.
        index,
        list
    };

    Kind kind;
    /// Where a message about this part points, from 0.
    size_t column = 0;
    std::string text;
    std::vector<Syntax> parts;
    double number = 0;
};

/// Operations have GLSL's spelling, and a conditional is "?".
Syntax parse_expression(const WrittenExpression& source);

/// Throws an InputError with the manifest's line, the expression, and a caret under the column.
[[noreturn]] void reject_expression(const WrittenExpression& source, std::optional<size_t> column,
                                    std::string_view problem);

/// A problem whose place is not known where it is found. A caller passes it to `reject_expression`.
class ExpressionError : public InputError {
public:
    using InputError::InputError;
};

}  // namespace runnel
