#pragma once

#include <optional>

#include "runnel/ops/expr/expression.hpp"

namespace runnel {

/// An array, a number, or a function of other nodes.
struct ExprNode {
    DType dtype = DType::float64;
    /// The value is true or false. It is stored as int32.
    bool boolean = false;
    /// The value comes only from plain numbers, so its dtype tells just its kind, as in NumPy.
    bool weak = false;
    Shape shape;

    std::optional<Array> array;
    std::complex<double> number;
    /// The node's GLSL, in which {0}, {1} and {2} stand for the arguments.
    std::string pattern;
    std::vector<std::shared_ptr<const ExprNode>> arguments;
    int depth = 0;
    /// A rough count of the node's instructions.
    int cost = 0;
    /// The error message, if the pattern calls `raise_alarm()`.
    std::string alarm;

    bool is_number() const { return !array && arguments.empty(); }
};

/// The names that `call` accepts.
std::vector<std::string> function_names();

/// The dtype of the sum of two arrays: NumPy's, or the nearest that Runnel has.
DType promoted(DType a, DType b);

}  // namespace runnel
