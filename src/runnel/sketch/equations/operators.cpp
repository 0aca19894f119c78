#include "runnel/sketch/equations/operators.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"
#include "runnel/sketch/equations/syntax.hpp"

namespace runnel {
namespace {

/// Written out, each operator multiplies the cells that an expression reads.
constexpr int max_operator_nesting = 6;

constexpr std::string_view vector_operators = "curl div grad gradient_squared laplace upwind";
const std::map<std::string_view, std::string_view> operator_aliases{{"divergence", "div"},
                                                                    {"gradient", "grad"},
                                                                    {"laplacian", "laplace"},
                                                                    {"vector_laplace", "laplace"}};

/// The order of derivative along each axis, by the operator's name.
const std::map<std::string_view, CellOffset> partial_derivatives{
    {"d_dx", {1, 0, 0}},    {"d_dy", {0, 1, 0}},   {"d_dz", {0, 0, 1}},    {"d2_dx2", {2, 0, 0}},
    {"d2_dy2", {0, 2, 0}},  {"d2_dz2", {0, 0, 2}}, {"d2_dxdy", {1, 1, 0}}, {"d2_dxdz", {1, 0, 1}},
    {"d2_dydz", {0, 1, 1}}, {"d3_dx3", {3, 0, 0}}, {"d3_dy3", {0, 3, 0}},  {"d3_dz3", {0, 0, 3}},
    {"d4_dx4", {4, 0, 0}},  {"d4_dy4", {0, 4, 0}}, {"d4_dz4", {0, 0, 4}}};

/// Applies a linear operator to each part. A uniform factor moves outside it.
Tensor operated_on(const Tensor& tensor, const TermNode& node) {
    return each_part(tensor, [&](const Term& part) -> Term {
        if (part->is_uniform) return node.op == TermNode::Op::shift ? part : Term();
        if (part->nesting >= max_operator_nesting)
            throw_error<ExpressionError>("operators nest at most {} deep", max_operator_nesting);
        const bool is_scaled = part->op == TermNode::Op::scale;
        TermNode applied = node;
        applied.arguments.insert(applied.arguments.begin(), is_scaled ? part->arguments[1] : part);
        const Term result(std::move(applied));
        return is_scaled ? part->arguments[0] * result : result;
    });
}

Tensor differentiated(const Tensor& tensor, int axis, int count = 1) {
    return operated_on(tensor, {.op = TermNode::Op::derivative, .index = axis, .count = count});
}

Tensor partial_derivative(const std::string& name, Tensor tensor, int axes) {
    const CellOffset& counts = partial_derivatives.at(name);
    for (int axis = 0; axis < 3; ++axis) {
        if (counts.at(axis) > 0 && axis >= axes) {
            throw_error<ExpressionError>("{}() needs the axis {}, and the grid has only {}", name,
                                         "xyz"[axis], axes == 1 ? "x" : "x and y");
        }
        for (int left = counts.at(axis); left > 0; left -= 2)
            tensor = differentiated(tensor, axis, std::min(left, 2));
    }
    return tensor;
}

Tensor gradient_of(const Tensor& tensor, int axes) {
    std::vector<Tensor> rows;
    rows.reserve(axes);
    for (int axis = 0; axis < axes; ++axis) rows.push_back(differentiated(tensor, axis));
    return stacked(rows);
}

Tensor sum_over_axes(int axes, const std::function<Tensor(int axis)>& along) {
    Tensor sum;
    for (int axis = 0; axis < axes; ++axis) sum = apply_operator("+", {sum, along(axis)}, false);
    return sum;
}

void require_one_per_axis(const Tensor& vector, int axes, std::string_view what) {
    if (vector.rows() == axes) return;
    throw_error<ExpressionError>(
        "{} has a component for each axis of the grid, which has {}; this "
        "is {}",
        what, axes, vector.description());
}

/// In two dimensions, a vector's curl is a number, and a number's a vector.
Tensor curl_of(const Tensor& tensor, int axes) {
    const auto along = [&](int axis, int component) {
        return axis < axes ? differentiated(tensor.row(component), axis) : Tensor();
    };
    const auto turn = [&](int a, int b) {
        return apply_operator("-", {along(a, b), along(b, a)}, false);
    };
    if (tensor.shape == std::vector{3}) return stacked({turn(1, 2), turn(2, 0), turn(0, 1)});
    if (axes == 2 && tensor.shape == std::vector{2}) return turn(0, 1);
    if (axes == 2 && tensor.shape.empty())
        return stacked({along(1, 0), apply_operator("-", {along(0, 0)}, false)});
    throw_error<ExpressionError>("curl() takes a vec3, or on two axes a vec2 or a number; not {}",
                                 tensor.description());
}

Tensor advected(const Tensor& velocity, const Tensor& tensor, int axes) {
    require_one_per_axis(velocity, axes, "the velocity in upwind(velocity, f)");
    return sum_over_axes(axes, [&](int axis) {
        const Term speed = velocity.row(axis).real_number("each component of a velocity");
        if (speed.is(0)) return each_part(tensor, [](const Term&) { return Term(); });
        return operated_on(
            tensor, {.op = TermNode::Op::upwind, .arguments = {speed}, .index = axis, .count = 1});
    });
}

}  // namespace

bool is_differential(std::string_view name) {
    return listed(vector_operators, name) || operator_aliases.contains(name) ||
           partial_derivatives.contains(name);
}

std::vector<std::string> differential_names() {
    std::vector<std::string> names;
    for (const std::string_view name : split(vector_operators, ' ')) names.emplace_back(name);
    for (const auto& [name, counts] : partial_derivatives) names.emplace_back(name);
    return names;
}

std::optional<Tensor> apply_differential(std::string name, const std::vector<Tensor>& arguments,
                                         int axes) {
    if (!is_differential(name)) return std::nullopt;
    require_arguments(name, arguments, name == "upwind" ? 2 : 1);
    if (operator_aliases.contains(name)) name = operator_aliases.at(name);
    const Tensor& tensor = arguments.back();
    if (name == "laplace") return operated_on(tensor, {.op = TermNode::Op::laplace, .count = 2});
    if (name == "grad") return gradient_of(tensor, axes);
    if (name == "curl") return curl_of(tensor, axes);
    if (name == "upwind") return advected(arguments[0], tensor, axes);
    if (name == "gradient_squared") {
        return sum_over_axes(axes, [&](int axis) {
            const Tensor slope = differentiated(tensor, axis);
            return apply_operator("*", {slope, slope}, false);
        });
    }
    if (name != "div") return partial_derivative(name, tensor, axes);
    // On one axis a gradient has the shape of its argument, and so must a flux.
    if (axes == 1) return differentiated(tensor, 0);
    require_one_per_axis(tensor, axes, "the argument of div()");
    return sum_over_axes(axes, [&](int axis) { return differentiated(tensor.row(axis), axis); });
}

Tensor shifted(const Tensor& tensor, const CellOffset& offset) {
    if (offset == CellOffset{}) return tensor;
    return operated_on(tensor, {.op = TermNode::Op::shift, .offset = offset});
}

}  // namespace runnel
