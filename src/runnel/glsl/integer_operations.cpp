// The part of `Arithmetic` that handles integer expressions which are used as real numbers.

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "runnel/core/format.hpp"
#include "runnel/glsl/arithmetic.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

std::optional<int64_t> fold_literals(std::string_view sign, int64_t a, int64_t b) {
    if (std::max(std::abs(a), std::abs(b)) > INT32_MAX) return std::nullopt;
    if (sign == "+") return a + b;
    if (sign == "-") return a - b;
    if (sign == "*") return a * b;
    return sign == "/" && b != 0 ? std::optional(a / b) : std::nullopt;
}

/// Outside metrics, integer arithmetic stays as it is, with two exceptions that are recorded here:
/// a formula with a product of sizes, which could overflow, and a quotient of literals such as 4 /
/// 3.
void note_in_pass(Operand& result, IntegerOperation operation, const Token& sign,
                  bool may_overflow) {
    std::vector<IntegerOperation>& operations = result.operations;
    const auto is_size = [](const IntegerOperation& inner) {
        return !inner.drops_literal_remainder;
    };
    if (sign == "/" && !result.integer) std::erase_if(operations, std::not_fn(is_size));
    if (sign != "*" && !result.uniform) std::erase_if(operations, is_size);
    for (IntegerOperation& inner : operations) inner.stays_whole |= !result.integer;
    operation.stays_whole = !operation.drops_literal_remainder;
    if (operation.drops_literal_remainder || may_overflow ||
        (result.uniform && std::ranges::any_of(operations, is_size))) {
        operations.push_back(operation);
    }
}

}  // namespace

void Operand::take_operations(Operand& part) {
    if (operations.empty()) return operations.swap(part.operations);
    operations.insert(operations.end(), part.operations.begin(), part.operations.end());
}

void Arithmetic::note_integer_operation(Operand& result, Operand& left, size_t sign,
                                        Operand& right) const {
    const Token& token = tokens_[sign];
    if (!result.type.is_scalar() || !token.is_one_of("+ - * /")) return;
    if (left.integer && right.integer)
        result.integer = fold_literals(token.text, *left.integer, *right.integer);
    const IntegerOperation operation{
        .first = left.first,
        .sign = sign,
        .last = right.last,
        .continues = !left.operations.empty() && left.operations.back().first == left.first &&
                     (rules_.is_metric || !left.operations.back().drops_literal_remainder),
        .drops_literal_remainder =
            token == "/" && result.integer && *left.integer % *right.integer != 0,
        .is_zero = result.integer == 0,
        .uniform = result.uniform};
    const auto names_cell = [&](const Operand& operand) {
        return std::ranges::count(&tokens_[operand.first], &tokens_[operand.last] + 1, "cell",
                                  &Token::text) > 0;
    };
    // An offset that is added to a cell's index stays an integer, as in cell.x - n / 2.
    const auto keep_whole = [&](Operand& offset, const Operand& index) {
        if (!offset.uniform || offset.operations.empty() || !names_cell(index)) return;
        for (IntegerOperation& inner : offset.operations) inner.stays_whole = true;
    };
    if (rules_.is_metric && token.is_one_of("+ -")) {
        keep_whole(left, right);
        keep_whole(right, left);
    }
    result.take_operations(left);
    result.take_operations(right);
    if (rules_.is_metric) return result.operations.push_back(operation);
    // A hash multiplies unsigned numbers, or by a literal, and means them to wrap.
    const bool may_overflow =
        token == "*" && result.uniform && result.type.base == int32 &&
        ((!left.integer && !right.integer) || std::abs(result.integer.value_or(0)) > INT32_MAX);
    note_in_pass(result, operation, token, may_overflow);
}

void Arithmetic::check_literal_quotient(const IntegerOperation& operation, Conversion how) const {
    const std::string& left = tokens_[operation.sign - 1].text;
    const std::string& right = tokens_[operation.sign + 1].text;
    // With `#define N 5`, N / 2 is arithmetic on a size, as it would be with a param.
    const size_t line = tokens_[operation.sign].line;
    const bool from_macros = text_[line].expanded &&
                             !rules_.written_quotients.contains({line, left, right}) &&
                             !rules_.written_quotients.contains({std::nullopt, left, right});
    // A quotient that offsets an index is meant to truncate, as in float(cell + 5 / 2).
    const bool is_offset = operation.stays_whole && how == Conversion::cast;
    if (from_macros || (is_offset && !operation.is_zero)) return;
    reject(operation.sign,
           format_text("{0} / {1} divides integers, which drops the remainder, and is then used as "
                       "a float. Give one of them a decimal point, or write int({0} / {1}) for the "
                       "whole part",
                       left, right));
}

void Arithmetic::unwrap_literal(size_t at) {
    const std::string& text = tokens_[at].text;
    if (text.find_first_not_of("0123456789") == std::string::npos && text[0] != '0' &&
        std::strtod(text.c_str(), nullptr) > INT32_MAX) {
        edits.replaced[at] = text + (rules_.is_metric || in_doubles() ? ".0lf" : ".0");
    }
}

void Arithmetic::redo_in_reals(Operand& operand, GlslType::Base base, Conversion how) {
    std::vector<IntegerOperation>& operations = operand.operations;
    const auto divides = [&](const IntegerOperation& operation) {
        return tokens_[operation.sign] == "/";
    };
    if (!rules_.is_metric) {
        for (const IntegerOperation& operation : operations) {
            if (operation.drops_literal_remainder) check_literal_quotient(operation, how);
        }
        std::erase_if(operations, std::mem_fn(&IntegerOperation::drops_literal_remainder));
    }
    const bool wanted_as_float = actual({base}).base == float32;
    const bool in_floats =
        wanted_as_float && !rules_.is_metric && std::ranges::none_of(operations, divides);
    for (const IntegerOperation& operation : operations) {
        if (rules_.is_metric) {
            unwrap_literal(operation.sign - 1);
            unwrap_literal(operation.sign + 1);
        }
        if (!operation.continues) {
            wrap({.first = operation.first, .last = operation.sign - 1},
                 in_floats ? "float(" : "double(");
        }
        if (!divides(operation)) continue;
        const bool whole = base < float32 || ((operation.stays_whole || how == Conversion::cast) &&
                                              !operation.drops_literal_remainder);
        if (!whole && !operation.uniform) {
            reject(operation.sign,
                   "this metric divides integers, which drops the remainder. Write float(a) / b "
                   "for the fraction, or int(a / b) for the whole part");
        }
        needs.double_division = true;
        operand.constant = false;
        edits.replaced[operation.sign] = ",";
        wrap({.first = operation.first, .last = operation.last},
             whole ? "trunc(rn_quotient(" : "rn_quotient(", whole ? "))" : ")");
    }
    if (wanted_as_float && !in_floats) wrap(operand, "float(");
}

}  // namespace runnel
