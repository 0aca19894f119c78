#pragma once

#include <optional>

#include "runnel/ops/expr/expression.hpp"

namespace runnel {

/// An array, a number, or a function of other nodes.
struct ExprNode {
    DType dtype = DType::float64;
    /// It is true or false, and stored as int32.
    bool boolean = false;
    /// It comes from numbers alone, so its dtype only tells its kind.
    bool weak = false;
    Shape shape;

    std::optional<Array> array;
    std::complex<double> number;
    /// GLSL, in which {0}, {1} and {2} stand for the arguments.
    std::string pattern;
    std::vector<std::shared_ptr<const ExprNode>> arguments;
    int depth = 0;
    /// A rough count of instructions, in loads.
    int cost = 0;
    /// What its `raise_alarm()` means, if it has one.
    std::string alarm;

    bool is_number() const { return !array && arguments.empty(); }
};

/// All that `call` takes.
std::vector<std::string> function_names();

/// The dtype that NumPy gives the sum of two arrays, among those that there are.
DType promoted(DType a, DType b);

}  // namespace runnel
