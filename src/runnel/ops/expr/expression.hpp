#pragma once

#include <complex>
#include <map>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/device.hpp"

namespace runnel {

struct ExprNode;

/// A lazy elementwise expression, with NumPy's broadcasting and promotion. Building one checks its
/// shapes and types, and computes nothing.
class Expr {
public:
    Expr(const Array& array);
    /// A number takes the type of the array that it meets, as a Python number does.
    template <typename Number>
    requires std::is_arithmetic_v<Number> Expr(Number number)
        : Expr(static_cast<double>(number), std::is_integral_v<Number>) {}
    Expr(std::complex<double> number);
    explicit Expr(std::shared_ptr<const ExprNode> node) : node_(std::move(node)) {}

    /// A comparison gives int32, since arrays have no type for bools.
    DType dtype() const;
    const Shape& shape() const;
    const std::shared_ptr<const ExprNode>& node() const { return node_; }

private:
    Expr(double number, bool whole);

    std::shared_ptr<const ExprNode> node_;
};

/// Computes the expression into a new array. It takes one kernel, unless it is very large or has
/// more arrays than the device can bind.
Array evaluate(Device& device, const Expr& expression, Backend backend = Backend::automatic);

/// The array itself if it has that dtype, and otherwise a cast of it.
Array as_dtype(Device& device, const Array& array, DType dtype);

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
