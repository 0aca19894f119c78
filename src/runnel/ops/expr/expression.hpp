#pragma once

#include <map>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"
#include "runnel/core/number.hpp"
#include "runnel/ops/expr/view.hpp"

namespace runnel {

struct ExprNode;

/// Elements that lie in memory, where `view` says.
struct StridedArray {
    Array array;
    View view;
};

/// A lazy elementwise expression over views of arrays, with NumPy's broadcasting and promotion.
/// Building one checks its shapes and types, and computes nothing.
class Expr {
public:
    Expr(const Array& array);
    /// A plain number takes the type of the array that it meets, as a Python number does.
    template <typename Value>
    requires std::is_arithmetic_v<Value> Expr(Value number)
        : Expr(static_cast<long double>(number), std::is_same_v<Value, bool> ? DType::boolean
                                                 : std::is_integral_v<Value> ? DType::int64
                                                                             : DType::float64) {}
    Expr(std::complex<double> number) : Expr(number, DType::complex128) {}
    /// A plain number of the same kind as `dtype`.
    Expr(Number number, DType dtype);
    explicit Expr(std::shared_ptr<ExprNode> node) : node_(std::move(node)) {}

    DType dtype() const;
    const Shape& shape() const;
    const std::shared_ptr<ExprNode>& node() const { return node_; }

    /// These three are views, and copy nothing if they are taken of an array.
    Expr operator[](const std::vector<BasicIndex>& indices) const;
    Expr transposed(const std::vector<int>& axes) const;
    Expr reshaped(const Shape& shape) const;

    /// The memory that holds the value, if it is an array or a view of one.
    std::optional<StridedArray> strided() const;
    /// The same, if the value is all of an array, in order.
    std::optional<Array> dense() const;

private:
    std::shared_ptr<ExprNode> node_;
};

/// Computes the expression into a new array. It takes one kernel, unless it is very large, has
/// more arrays than the device can bind, or has a view of something that must be computed.
Array evaluate(Device& device, const Expr& expression, Backend backend = Backend::automatic);

/// The array itself if it has that dtype, and otherwise a cast of it.
Array as_dtype(Device& device, const Array& array, DType dtype);
/// The array itself if it has that dtype, and otherwise its bytes as a flat array of that dtype.
Array reinterpreted(const Array& array, DType dtype);

/// The position that the view gives each element, as int32: `positions(View::dense({n}))` counts
/// from 0 to n - 1. It reads no memory.
Expr positions(View view);

/// Applies the NumPy function of this name; docs/ops.md lists them.
Expr call(std::string_view function, const std::vector<Expr>& arguments);
Expr cast(const Expr& value, DType dtype);

inline Expr where(const Expr& condition, const Expr& yes, const Expr& no) {
    return call("where", {condition, yes, no});
}
inline Expr pow(const Expr& a, const Expr& b) {
    return call("power", {a, b});
}
inline Expr minimum(const Expr& a, const Expr& b) {
    return call("minimum", {a, b});
}
inline Expr maximum(const Expr& a, const Expr& b) {
    return call("maximum", {a, b});
}
inline Expr abs(const Expr& a) {
    return call("abs", {a});
}
inline Expr sqrt(const Expr& a) {
    return call("sqrt", {a});
}
inline Expr exp(const Expr& a) {
    return call("exp", {a});
}
inline Expr log(const Expr& a) {
    return call("log", {a});
}
inline Expr sin(const Expr& a) {
    return call("sin", {a});
}
inline Expr cos(const Expr& a) {
    return call("cos", {a});
}

inline Expr operator-(const Expr& a) {
    return call("negative", {a});
}
inline Expr operator~(const Expr& a) {
    return call("invert", {a});
}
inline Expr operator+(const Expr& a, const Expr& b) {
    return call("add", {a, b});
}
inline Expr operator-(const Expr& a, const Expr& b) {
    return call("subtract", {a, b});
}
inline Expr operator*(const Expr& a, const Expr& b) {
    return call("multiply", {a, b});
}
inline Expr operator/(const Expr& a, const Expr& b) {
    return call("divide", {a, b});
}
inline Expr operator%(const Expr& a, const Expr& b) {
    return call("remainder", {a, b});
}
inline Expr operator&(const Expr& a, const Expr& b) {
    return call("bitwise_and", {a, b});
}
inline Expr operator|(const Expr& a, const Expr& b) {
    return call("bitwise_or", {a, b});
}
inline Expr operator^(const Expr& a, const Expr& b) {
    return call("bitwise_xor", {a, b});
}
inline Expr operator<(const Expr& a, const Expr& b) {
    return call("less", {a, b});
}
inline Expr operator<=(const Expr& a, const Expr& b) {
    return call("less_equal", {a, b});
}
inline Expr operator>(const Expr& a, const Expr& b) {
    return call("greater", {a, b});
}
inline Expr operator>=(const Expr& a, const Expr& b) {
    return call("greater_equal", {a, b});
}
inline Expr operator==(const Expr& a, const Expr& b) {
    return call("equal", {a, b});
}
inline Expr operator!=(const Expr& a, const Expr& b) {
    return call("not_equal", {a, b});
}

/// Parses an expression in Python's syntax. Its names refer to these arrays.
Expr parse_expression(std::string_view text, const std::map<std::string, Array>& arrays);

}  // namespace runnel
