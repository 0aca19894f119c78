#include "runnel/sketch/equations/tensor.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/text.hpp"
#include "runnel/sketch/equations/syntax.hpp"

namespace runnel {
namespace {

constexpr size_t max_tensor_items = 256;
/// Up to this whole exponent, a power is a product.
constexpr double max_product_power = 16;

/// Complex arithmetic. Where the imaginary parts are 0, it comes down to the real operation.
struct ComplexArithmetic {
    bool is_exact;

    Term times(const Term& a, const Term& b) const {
        return is_exact ? exact_product(a, b) : a * b;
    }
    Term over(const Term& a, const Term& b) const {
        return is_exact ? exact_quotient(a, b) : a / b;
    }

    ComplexTerm product(const ComplexTerm& a, const ComplexTerm& b) const {
        const Term im = times(a.re, b.im) + times(a.im, b.re);
        const bool conjugates = a.re->id == b.re->id && a.im->id == (-b.im)->id;
        return {times(a.re, b.re) - times(a.im, b.im), conjugates ? Term() : im};
    }

    ComplexTerm quotient(const ComplexTerm& a, const ComplexTerm& b) const {
        if (b.is_real()) return {over(a.re, b.re), a.is_real() ? Term() : over(a.im, b.re)};
        if (b.re.is(0)) return quotient({a.im, -a.re}, {b.im, {}});
        return quotient(product(a, {b.re, -b.im}), {b.re * b.re + b.im * b.im, {}});
    }

    ComplexTerm whole_power(const ComplexTerm& base, int exponent) const {
        if (exponent < 0) return quotient({1.0, {}}, whole_power(base, -exponent));
        if (exponent <= 1) return exponent == 0 ? ComplexTerm{1.0, {}} : base;
        if (exponent % 2 == 1) return product(whole_power(base, exponent - 1), base);
        // abs(z)**2 needs no root.
        const bool is_root = base.is_real() && base.re->function == find_real_function("sqrt", 1);
        if (is_root && is_sum_of_squares(base.re->arguments[0]))
            return whole_power({base.re->arguments[0], {}}, exponent / 2);
        const ComplexTerm half = whole_power(base, exponent / 2);
        return product(half, half);
    }

    static bool is_sum_of_squares(const Term& term) {
        const std::vector<Term>& parts = term->arguments;
        if (term->op == TermNode::Op::add) return std::ranges::all_of(parts, is_sum_of_squares);
        return term->op == TermNode::Op::multiply && parts[0]->id == parts[1]->id;
    }

    ComplexTerm power(const ComplexTerm& base, const ComplexTerm& exponent) const {
        const std::optional<double> known =
            exponent.is_real() ? exponent.re.number() : std::nullopt;
        if (known && *known == std::trunc(*known) && std::abs(*known) <= max_product_power)
            return whole_power(base, static_cast<int>(*known));
        const auto function = [&](const std::string& name, const ComplexTerm& argument) {
            return apply_function(name, {argument}, is_exact).value().items[0];
        };
        if (known == 0.5) return function("sqrt", base);
        if (base.is_real() && exponent.is_real())
            return {call_term("pow", {base.re, exponent.re}), {}};
        const Term size = function("abs", base).re;
        const ComplexTerm logarithm{call_term("log", {size}), function("arg", base).re};
        const ComplexTerm result = function("exp", product(exponent, logarithm));
        return {select_term(size, result.re, 0.0), select_term(size, result.im, 0.0)};
    }
};

ComplexTerm compared(const std::string& sign, const ComplexTerm& a, const ComplexTerm& b) {
    const Term of_reals = call_term(sign == "%" ? "mod" : sign, {a.re, b.re});
    if (a.is_real() && b.is_real()) return {of_reals, {}};
    if (sign != "==" && sign != "!=")
        throw_error<ExpressionError>("'{}' takes real numbers; use real(), imag() or abs()", sign);
    return {call_term(sign == "==" ? "&&" : "||", {of_reals, call_term(sign, {a.im, b.im})}), {}};
}

}  // namespace

Tensor::Tensor(std::vector<int> lengths, std::vector<ComplexTerm> components)
    : shape(std::move(lengths)), items(std::move(components)) {
    std::erase(shape, 1);
    if (items.size() > max_tensor_items)
        throw_error<ExpressionError>("a value has at most {} components", max_tensor_items);
}

bool Tensor::is_complex() const {
    return !std::ranges::all_of(items, &ComplexTerm::is_real);
}

Tensor Tensor::row(int index) const {
    if (shape.empty()) return *this;
    const std::ptrdiff_t length = size() / rows();
    const auto first = items.begin() + index * length;
    return {{shape.begin() + 1, shape.end()}, {first, first + length}};
}

const Term& Tensor::real_number(std::string_view what) const {
    if (size() > 1 || is_complex())
        throw_error<ExpressionError>("{} is a real number, not {}", what, description());
    return items[0].re;
}

std::string Tensor::description() const {
    const std::string_view kind = is_complex() ? "a complex" : "a";
    if (shape.empty()) return format_text("{} number", kind);
    if (shape.size() > 1) return format_text("{} {} matrix", kind, fmt::join(shape, " by "));
    return size() <= 4 ? format_text("{} vec{}", kind, size())
                       : format_text("{} list of {}", kind, size());
}

Tensor stacked(const std::vector<Tensor>& rows) {
    if (rows.empty()) throw ExpressionError("a list needs at least one entry");
    std::vector<int> shape = rows[0].shape;
    std::vector<ComplexTerm> items;
    for (const Tensor& row : rows) {
        if (row.shape != shape) {
            throw_error<ExpressionError>("a list cannot hold both {} and {}", rows[0].description(),
                                         row.description());
        }
        items.insert(items.end(), row.items.begin(), row.items.end());
    }
    shape.insert(shape.begin(), static_cast<int>(rows.size()));
    return {std::move(shape), std::move(items)};
}

Tensor each_component(const std::vector<Tensor>& arguments,
                      const std::function<ComplexTerm(const std::vector<ComplexTerm>&)>& function) {
    Tensor result = *std::ranges::max_element(arguments, {}, &Tensor::size);
    for (const Tensor& argument : arguments) {
        if (argument.shape.empty() || argument.shape == result.shape) continue;
        throw_error<ExpressionError>("{} does not go with {}", argument.description(),
                                     result.description());
    }
    for (size_t index = 0; index < result.items.size(); ++index) {
        std::vector<ComplexTerm> parts;
        parts.reserve(arguments.size());
        for (const Tensor& argument : arguments)
            parts.push_back(argument.items[argument.shape.empty() ? 0 : index]);
        result.items[index] = function(parts);
    }
    return result;
}

Tensor each_part(const Tensor& tensor, const std::function<Term(const Term&)>& function) {
    return each_component({tensor}, [&](const std::vector<ComplexTerm>& z) {
        return ComplexTerm{function(z[0].re), z[0].is_real() ? Term() : function(z[0].im)};
    });
}

Tensor apply_operator(const std::string& sign, const std::vector<Tensor>& operands, bool is_exact) {
    const ComplexArithmetic arithmetic{is_exact};
    if (listed("? !", sign) && operands[0].is_complex())
        throw ExpressionError("a condition cannot be complex");
    return each_component(operands, [&](const std::vector<ComplexTerm>& z) -> ComplexTerm {
        const ComplexTerm& a = z.front();
        const ComplexTerm& b = z.back();
        if (sign == "?")
            return {select_term(a.re, z[1].re, b.re), select_term(a.re, z[1].im, b.im)};
        if (sign == "!") return {select_term(a.re, 0.0, 1.0), {}};
        if (z.size() == 1) return {-a.re, -a.im};
        if (sign == "+") return {a.re + b.re, a.im + b.im};
        if (sign == "-") return {a.re - b.re, a.im - b.im};
        if (sign == "*") return arithmetic.product(a, b);
        if (sign == "/") return arithmetic.quotient(a, b);
        if (sign == "**") return arithmetic.power(a, b);
        return compared(sign, a, b);
    });
}

void require_arguments(std::string_view name, const std::vector<Tensor>& arguments, size_t count) {
    if (arguments.size() == count) return;
    throw_error<ExpressionError>("{}() takes {} argument{}, not {}", name, count,
                                 count == 1 ? "" : "s", arguments.size());
}

}  // namespace runnel
