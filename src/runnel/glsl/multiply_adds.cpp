// The part of `Arithmetic` that turns a product and a sum of floats into one fma().
//
// A pass's results are `precise`, which forbids the driver to do that. The choice is made here from
// the user's text alone, so it is the same in every kernel form.

#include <algorithm>

#include "runnel/core/format.hpp"
#include "runnel/glsl/arithmetic.hpp"

namespace runnel {
namespace {

/// Each term of a sum nests one call deeper, and the drivers' parsers have limited stacks.
constexpr size_t max_fused_tokens = 2000;

bool is_float_vector_or_scalar(const GlslType& type) {
    return type.is_real() && type.base == GlslType::Base::float32 && type.columns == 1;
}

}  // namespace

bool Arithmetic::can_fuse(const Operand& term, size_t sign, const Operand& sum) const {
    // A product that is the same in every cell is computed once, which costs less than fusing it.
    if (!term.product || term.uniform || term.constant) return false;
    const auto fits = [&](const GlslType& type) {
        return type.is_scalar() || (type.columns == 1 && type.rows == sum.type.rows);
    };
    return fusing_body && !needs_constant && !unfused.contains(sign) &&
           is_float_vector_or_scalar(sum.type) && is_float_vector_or_scalar(term.type) &&
           fits(term.product->left.type) && fits(term.product->right.type) &&
           sum.last - sum.first <= max_fused_tokens;
}

void Arithmetic::make_argument(const Span& value, const GlslType& type, bool negated) {
    const Operand range{.first = value.first, .last = value.last};
    if (value.type != type) wrap(range, type.name() + "(");
    if (negated) wrap(range, "-(");
}

void Arithmetic::split_product(const Operand& term, const GlslType& type, bool negated) {
    const Product& product = *term.product;
    // Only signs and parentheses lie between the ends of the term and those of its product.
    for (const auto& [first, end] :
         {std::pair{term.first, product.left.first}, {product.right.last + 1, term.last + 1}}) {
        for (size_t at = first; at < end; ++at) {
            if (tokens_[at].in_directive) continue;
            negated ^= tokens_[at] == "-";
            edits.replaced[at] = "";
        }
    }
    make_argument(product.left, type, negated);
    edits.replaced[product.sign] = ",";
    make_argument(product.right, type, false);
}

void Arithmetic::fuse_sum(const Operand& left, size_t sign, const Operand& right,
                          const Operand& sum) {
    // Fusing one of two products would make a * b - c * d differ from 0 where they are equal.
    if (left.product && right.product) return;
    if (!shapes_match(left.type, right.type)) return;
    const bool subtracts = tokens_[sign] == "-";
    if (can_fuse(left, sign, sum)) {
        split_product(left, sum.type, false);
        edits.replaced[sign] = ",";
        make_argument({right.type, right.first, right.last}, sum.type, subtracts);
        wrap(sum, "fma(");
    } else if (can_fuse(right, sign, sum)) {
        // The addend waits in a variable, so that the operands keep their order and their lines.
        const std::string addend = format_text("rn_addend_{}", addends_++);
        edits.after[*fusing_body] += format_text(" {} {};", sum.type.name(), addend);
        make_argument({left.type, left.first, left.last}, sum.type, false);
        edits.replaced[sign] = ", fma(";
        split_product(right, sum.type, subtracts);
        wrap(sum, format_text("({} = ", addend), format_text(", {}))", addend));
    }
}

std::optional<std::string> Arithmetic::copy_of(const Operand& target) const {
    const auto edit = [](const TokenEdits& all, size_t at, const std::string& unedited) {
        return all.contains(at) ? all.at(at) : unedited;
    };
    std::string text;
    for (size_t at = target.first; at <= target.last; ++at) {
        const Token& token = tokens_[at];
        const bool calls = token == "(" && token_at(tokens_, at - 1).is_name() &&
                           !builtin_type(tokens_[at - 1].text);
        // A field's members are rewritten later, and a copy would miss that.
        if (calls || token.in_directive ||
            token.is_one_of("++ -- = += -= *= /= %= &= |= ^= <<= >>=") ||
            (at > target.first + 2 && token.is_one_of("size given") && tokens_[at - 1] == ".")) {
            return std::nullopt;
        }
        if (token.is_one_of("+ -")) text += ' ';
        if (token == ")") text += " RN_NOTHING";
        text += edit(edits.before, at, "") + edit(edits.replaced, at, token.text) +
                edit(edits.after, at, "");
    }
    return text;
}

void Arithmetic::fuse_update(const Operand& target, size_t sign, const Operand& value) {
    const Operand sum{target.type, target.first, value.last};
    if (target.uniform || !can_fuse(value, sign, sum)) return;
    const std::optional<std::string> copy = copy_of(target);
    if (!copy) return;
    split_product(value, sum.type, tokens_[sign] == "-=");
    edits.replaced[sign] = "=";
    wrap(value, "fma(", format_text(", {} RN_NOTHING)", *copy));
}

}  // namespace runnel
