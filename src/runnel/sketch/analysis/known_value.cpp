#include "runnel/sketch/analysis/known_value.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

using Base = GlslType::Base;

/// Up to this size, no integer wraps and no float rounds.
constexpr int max_known_bits = 20;

std::optional<int> exactly_as(Base base, std::optional<double> number) {
    if (!number) return std::nullopt;
    if (base == Base::boolean) return *number != 0 ? 1 : 0;
    const bool is_exact = std::abs(*number) <= (1 << max_known_bits) &&
                          *number == std::trunc(*number) && (base != Base::uint32 || *number >= 0);
    return is_exact ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

/// A component, where a scalar stands for all.
std::optional<int> component_as(Base base, const KnownValue& value, int row) {
    return exactly_as(base, value.components.at(value.rows == 1 ? 0 : row));
}

/// The type that the two are converted to, with no component known.
KnownValue common_value(const KnownValue& a, const KnownValue& b) {
    if (a.rows == 0 || b.rows == 0) return {};
    return {std::max(a.base, b.base), std::max(a.rows, b.rows)};
}

std::optional<bool> compare_known(int a, std::string_view sign, int b) {
    if (sign == "==") return a == b;
    if (sign == "!=" || sign == "^^") return a != b;
    if (sign == "<") return a < b;
    if (sign == "<=") return a <= b;
    if (sign == ">") return a > b;
    return sign == ">=" ? std::optional(a >= b) : std::nullopt;
}

std::optional<int64_t> compute_known(int64_t a, std::string_view sign, int64_t b, Base base) {
    if (sign == "+") return a + b;
    if (sign == "-") return a - b;
    if (sign == "*") return a * b;
    if (sign == "&") return a & b;
    if (sign == "|") return a | b;
    if (sign == "^") return a ^ b;
    if (sign == "min") return std::min(a, b);
    if (sign == "max") return std::max(a, b);
    if (sign == "mod" && b > 0) return (a % b + b) % b;
    // GLSL leaves the rest undefined for negative numbers, and lets a quotient of floats be off.
    if (a < 0 || b < 0) return std::nullopt;
    if (sign == "<<" && b <= max_known_bits) return a << b;
    if (sign == ">>" && b <= max_known_bits) return a >> b;
    if (sign == "%" && b > 0) return a % b;
    if (sign == "/" && b > 0 && (base == Base::int32 || base == Base::uint32)) return a / b;
    return std::nullopt;
}

KnownValue known_truth(std::optional<int> truth) {
    return {Base::boolean, 1, {truth}};
}

}  // namespace

KnownValue KnownValue::of_number(Base base, double number) {
    return {base, 1, {exactly_as(base, number)}};
}

KnownValue KnownValue::of_literal(const std::string& text) {
    const std::string lower = lower_case(text);
    char* end = nullptr;
    const auto integer = static_cast<double>(std::strtoll(lower.c_str(), &end, 0));
    if (const std::string_view suffix = end; suffix.empty() || suffix == "u")
        return of_number(suffix.empty() ? Base::int32 : Base::uint32, integer);
    const std::optional<double> real = parse_number(lower.substr(0, lower.find_first_of("lf")));
    if (!real) return {};
    return of_number(lower.ends_with("lf") ? Base::float64 : Base::float32, *real);
}

KnownValue KnownValue::of_list(std::vector<KnownValue> elements) {
    return {.elements = std::make_shared<const std::vector<KnownValue>>(std::move(elements))};
}

KnownValue KnownValue::constructed(const GlslType& type, std::span<const KnownValue> parts) {
    if (type.base == Base::other || type.columns > 1) return {};
    KnownValue result{type.base, type.rows};
    const bool has_one_each = std::ssize(parts) == type.rows;
    int filled = 0;
    for (const KnownValue& part : parts) {
        // A part of unknown type hides where the later ones go.
        if (part.rows == 0 && !has_one_each) break;
        const int width = has_one_each                          ? 1
                          : parts.size() == 1 && part.rows == 1 ? type.rows
                                                                : part.rows;
        for (int row = 0; row < width && filled < type.rows; ++row)
            result.components.at(filled++) = component_as(type.base, part, row);
    }
    return result;
}

bool KnownValue::has_type(const GlslType& type) const {
    return type.array_depth == 0 && type.columns == 1 && base != Base::other && base == type.base &&
           rows == type.rows;
}

KnownValue KnownValue::forgotten() const {
    if (!elements) return {base, rows};
    std::vector<KnownValue> all;
    for (const KnownValue& element : *elements) all.push_back(element.forgotten());
    return of_list(std::move(all));
}

KnownValue KnownValue::converted(const GlslType& type) const {
    if (type.array_depth == 0)
        return elements ? constructed(type, *elements) : constructed(type, {this, 1});
    if (!elements) return {};
    const GlslType element_type = type.element();
    std::vector<KnownValue> all;
    for (const KnownValue& element : *elements) all.push_back(element.converted(element_type));
    return of_list(std::move(all));
}

KnownValue KnownValue::indexed(const KnownValue& index) const {
    const int at = index.number().value_or(-1);
    if (elements && !elements->empty())
        return at >= 0 && at < std::ssize(*elements) ? elements->at(at)
                                                     : elements->front().forgotten();
    if (rows == 0) return {};
    return {base, 1, {at >= 0 && at < rows ? components.at(at) : std::nullopt}};
}

KnownValue KnownValue::swizzled(std::string_view letters) const {
    if (rows == 0 || letters.size() > components.size()) return {};
    KnownValue result{base};
    for (const char letter : letters) {
        const size_t place = std::string_view("xyzwrgbastpq").find(letter);
        if (place == std::string_view::npos) return {};
        result.components.at(result.rows++) = components.at(place % components.size());
    }
    return result;
}

KnownValue either_value(const KnownValue& a, const KnownValue& b) {
    KnownValue result = common_value(a, b);
    for (int row = 0; row < result.rows; ++row) {
        const std::optional<int> component = component_as(result.base, a, row);
        if (component == component_as(result.base, b, row)) result.components.at(row) = component;
    }
    return result;
}

KnownValue chosen_value(const KnownValue& condition, const KnownValue& yes, const KnownValue& no) {
    if (!condition.number()) return either_value(yes, no);
    KnownValue result = common_value(yes, no);
    for (int row = 0; row < result.rows; ++row) {
        result.components.at(row) =
            component_as(result.base, condition.number() != 0 ? yes : no, row);
    }
    return result;
}

KnownValue unary_value(std::string_view sign, const KnownValue& operand) {
    KnownValue result{operand.base, operand.rows};
    for (int row = 0; row < result.rows; ++row) {
        const std::optional<int> number = operand.components.at(row);
        if (!number) continue;
        result.components.at(row) = exactly_as(result.base, sign == "-"   ? -*number
                                                            : sign == "~" ? ~*number
                                                            : sign == "!" ? 1 - *number
                                                                          : *number);
    }
    return result;
}

KnownValue binary_value(const KnownValue& left, std::string_view sign, const KnownValue& right) {
    if (sign == "&&" || sign == "||") {
        const int deciding = sign == "||" ? 1 : 0;
        if (left.number() == deciding || right.number() == deciding) return known_truth(deciding);
        return known_truth(left.number() ? right.number() : std::nullopt);
    }
    KnownValue result = common_value(left, right);
    if (listed("== != < <= > >= ^^", sign)) {
        const std::optional<int> a = component_as(result.base, left, 0);
        const std::optional<int> b = component_as(result.base, right, 0);
        return known_truth(result.rows == 1 && a && b ? compare_known(*a, sign, *b) : std::nullopt);
    }
    if (result.rows > 0 && (sign == "<<" || sign == ">>")) result.base = left.base;
    for (int row = 0; row < result.rows; ++row) {
        const std::optional<int> a = component_as(result.base, left, row);
        const std::optional<int> b = component_as(result.base, right, row);
        if (!a || !b) continue;
        result.components.at(row) =
            exactly_as(result.base, compute_known(*a, sign, *b, result.base));
    }
    return result;
}

}  // namespace runnel
