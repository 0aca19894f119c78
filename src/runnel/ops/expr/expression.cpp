// Builds the nodes of expressions: arrays, numbers, views and casts.
#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {
namespace {

using Opcode = ExprNode::Opcode;

constexpr int max_expression_depth = 2000;

Node shared(ExprNode node) {
    node.count_depth();
    if (node.depth > max_expression_depth) {
        throw_input_error("an expression nests at most {} deep; evaluate a part of it",
                          max_expression_depth);
    }
    return std::make_shared<ExprNode>(std::move(node));
}

/// The GLSL that casts a real `value`.
std::string real_cast(const std::string& value, DType from, DType to) {
    const std::string type = glsl_type(to);
    if (is_complex(to))
        return format_text("{}({}, {})", type, real_cast(value, from, real_dtype(to)),
                           hidden_zero_glsl);
    if (is_inexact(to))
        return format_text("{}{}({})", is_64_bit_integer(from) ? "rn_as_" : "", type, value);
    if (is_inexact(from)) {
        // As on common processors, a narrow integer takes the low bits of an int32.
        const std::string whole = size_of(to) < 4 ? "int" : type;
        return wrapped_glsl(format_text("{}(rn_cast_{}({}))", type, whole, value), to);
    }
    const bool widens = is_64_bit_integer(to) && !is_64_bit_integer(from);
    return wrapped_glsl(format_text("{}({}({}))", type, widens ? "rn_as_int64" : "", value), to);
}

/// Converts a number on the host, so that every number reaches a kernel in the same way. Returns
/// null if the cast would change it by more than rounding.
Node converted_number(const ExprNode& node, DType dtype) {
    if (dtype == DType::boolean) return number_node(node.number != 0.0L, dtype, node.weak);
    Number number = node.number;
    if (node.weak && is_integer(dtype)) number = std::trunc(number.real());
    std::array<std::byte, size_of(DType::complex128)> element{};
    if (store_number(number, dtype, element.data()) == nullptr || is_inexact(dtype))
        return number_node(load_number(dtype, element.data()), dtype, node.weak);
    if (!node.weak) return nullptr;
    throw_error<OverflowError>("the number {} does not fit {}", describe_number(node.number),
                               name_of(dtype));
}

/// Applies a change of view to a node that may be a view already.
template <typename Change>
Expr viewed(const Node& node, const Change& change) {
    if (node->opcode == Opcode::positions) return positions(change(node->view));
    if (node->opcode == Opcode::view)
        return Expr(view_node(node->arguments[0], change(node->view), node->dtype));
    return Expr(view_node(node, change(View::dense(node->shape)), node->dtype));
}

}  // namespace

Node function_node(std::string_view function, std::string pattern, std::vector<Node> arguments,
                   DType dtype) {
    ExprNode node{.dtype = dtype, .weak = true, .pattern = std::move(pattern)};
    if (is_64_bit_integer(dtype)) node.libraries = glsl_library::int64;
    for (const Node& argument : arguments) {
        if (argument->shape != node.shape)
            node.shape = broadcast_shapes(function, node.shape, argument->shape);
        node.weak &= argument->weak;
        if (is_64_bit_integer(argument->dtype)) node.libraries = glsl_library::int64;
    }
    node.arguments = std::move(arguments);
    return shared(std::move(node));
}

Node number_node(Number number, DType dtype, bool weak) {
    return shared({.opcode = Opcode::number, .dtype = dtype, .weak = weak, .number = number});
}

Node view_node(Node base, View view, DType dtype) {
    Shape shape = view.shape;
    return shared({.opcode = Opcode::view,
                   .dtype = dtype,
                   .shape = std::move(shape),
                   .view = std::move(view),
                   .arguments = {std::move(base)}});
}

Node gather_node(Node base, const Expr& positions, DType dtype) {
    return shared({.opcode = Opcode::gather,
                   .dtype = dtype,
                   .shape = positions.shape(),
                   .arguments = {std::move(base), converted(positions.node(), DType::int32)}});
}

std::string wrapped_glsl(const std::string& value, DType dtype) {
    if (!is_integer(dtype) || size_of(dtype) >= 4) return value;
    return format_text("bitfieldExtract({}, 0, {})", value, 8 * size_of(dtype));
}

Node converted(const Node& node, DType dtype) {
    const DType from = node->dtype;
    if (is_complex(from) && !is_complex(dtype) && dtype != DType::boolean)
        throw_error<TypeError>("a cast would drop imaginary parts; use real, imag or abs");
    if (Node number = node->is_number() ? converted_number(*node, dtype) : nullptr) return number;
    if (from == dtype) return node;
    std::string pattern = dtype == DType::boolean ? "uint(is_nonzero({0}))"
                          : is_complex(from)      ? glsl_type(dtype) + "({0})"
                                                  : real_cast("{0}", from, dtype);
    return function_node("cast", std::move(pattern), {node}, dtype);
}

Expr checked_indices(const Expr& indices, int64_t length) {
    const bool fits_int32 = promoted(indices.dtype(), DType::int32) == DType::int32;
    const Node node =
        function_node("index", "rn_checked_index({0}, {1})",
                      {converted(indices.node(), fits_int32 ? DType::int32 : DType::int64),
                       cast(length, DType::int32).node()},
                      DType::int32);
    node->alarm = "an index is out of bounds";
    return Expr(node);
}

Expr::Expr(const Array& array)
    : node_(shared({.opcode = Opcode::array,
                    .dtype = array.dtype(),
                    .shape = array.shape(),
                    .array = array})) {}

Expr::Expr(Number number, DType dtype) : node_(number_node(number, dtype, true)) {}

DType Expr::dtype() const {
    return node_->dtype;
}

const Shape& Expr::shape() const {
    return node_->shape;
}

Expr Expr::operator[](const std::vector<BasicIndex>& indices) const {
    return viewed(node_, [&](const View& view) { return view.indexed(indices); });
}

Expr Expr::transposed(const std::vector<int>& axes) const {
    return viewed(node_, [&](const View& view) { return view.transposed(axes); });
}

Expr Expr::reshaped(const Shape& wanted) const {
    const Shape whole = completed_shape(wanted, shape());
    if (whole == shape()) return *this;
    const bool has_view = node_->opcode == Opcode::view || node_->opcode == Opcode::positions;
    const std::optional<View> view = has_view ? node_->view.reshaped(whole) : std::nullopt;
    if (!view) return Expr(view_node(node_, View::dense(whole), dtype()));
    return viewed(node_, [&](const View&) { return *view; });
}

std::optional<StridedArray> Expr::strided() const {
    if (node_->is_array()) return StridedArray{*node_->array, View::dense(shape())};
    if (node_->opcode != Opcode::view || !node_->arguments[0]->is_array()) return std::nullopt;
    return StridedArray{reinterpreted(*node_->arguments[0]->array, dtype()), node_->view};
}

std::optional<Array> Expr::dense() const {
    if (node_->is_array()) return node_->array;
    const std::optional<StridedArray> stored = strided();
    const bool is_whole =
        stored && stored->view.is_dense() && stored->view.size() == stored->array.size();
    return is_whole ? std::optional(stored->array.reshaped(shape())) : std::nullopt;
}

Array reinterpreted(const Array& array, DType dtype) {
    return array.dtype() == dtype ? array
                                  : array.viewed_as(dtype, {array.bytes() / size_of(dtype)});
}

Expr positions(View view) {
    if (view.size() > 0 && (view.lowest() < INT32_MIN || view.highest() > INT32_MAX))
        throw_input_error("the positions of an array of {} do not fit int32", describe(view.shape));
    Shape shape = view.shape;
    return Expr(shared({.opcode = Opcode::positions,
                        .dtype = DType::int32,
                        .shape = std::move(shape),
                        .view = std::move(view)}));
}

Expr cast(const Expr& value, DType dtype) {
    const Node node = converted(value.node(), dtype);
    if (!node->weak) return Expr(node);
    const Node typed = std::make_shared<ExprNode>(*node);
    typed->weak = false;
    return Expr(typed);
}

}  // namespace runnel
