#include "runnel/sketch/zeroing.hpp"

#include <algorithm>
#include <array>

#include "runnel/compute/integer_expression.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/declarations.hpp"

namespace runnel {
namespace {

using Kind = Declaration::Kind;

constexpr int64_t longest_zeroed_array = 4096;

bool is_plain_type(std::string_view type) {
    constexpr std::array scalars{"float", "double", "int", "uint", "bool"};
    constexpr std::array families{"vec", "dvec", "ivec", "uvec", "bvec", "mat", "dmat"};
    const std::string_view family = type.substr(0, type.find_last_not_of("234x") + 1);
    return family == type ? std::ranges::count(scalars, type) > 0
                          : std::ranges::count(families, family) > 0;
}

/// Its statement has a qualifier that allows no value.
bool is_qualified(const std::vector<Token>& tokens, size_t name) {
    for (size_t at = name; at-- > 0 && !tokens[at].is_one_of("; { }");) {
        if (!tokens[at].in_directive && tokens[at].is_one_of("const shared in out")) return true;
    }
    return false;
}

/// The brace that opens the function which has this parameter, unless it is a prototype.
std::optional<size_t> body_of(const std::vector<Token>& tokens, size_t parameter) {
    for (size_t at = parameter; at < tokens.size() && tokens[at] != ";"; ++at) {
        if (tokens[at].in_directive) break;
        if (tokens[at] == "{") return at;
    }
    return std::nullopt;
}

class Zeroer {
public:
    Zeroer(const SourceText& text, const std::vector<Token>& tokens, bool aggregates)
        : text_(text), tokens_(tokens), aggregates_(aggregates) {}

    TokenEdits edits() {
        const Declarations declarations(tokens_);
        for (const Declaration& declared : declarations.all()) {
            if (aggregates_ && declared.type == "int") note_constant(declared.at);
            const std::vector<size_t> ends = token(declared.at + 1) == "["
                                                 ? separators_in(tokens_, declared.at + 1)
                                                 : std::vector{declared.at};
            if (ends.size() != 1 || !token(ends[0] + 1).is_one_of("; , )")) continue;
            const std::string zero = zero_of(declared, ends[0]);
            if (declared.kind == Kind::member) members_[struct_around(declared.at)].push_back(zero);
            if (!zero.empty()) add_edit(declared, ends[0], zero);
        }
        return std::move(edits_);
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    std::optional<int64_t> value_between(size_t first, size_t end) const {
        const auto token_number = [&](size_t at) {
            return tokens_.begin() + static_cast<std::ptrdiff_t>(at);
        };
        try {
            return evaluate_integers({token_number(first), token_number(end)},
                                     text_[tokens_[first].line], [&](const std::string& name) {
                                         if (!constants_.contains(name))
                                             refuse("'{}' is no constant", name);
                                         return constants_.at(name);
                                     });
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    void note_constant(size_t name) {
        size_t end = name + 2;
        while (end < tokens_.size() && !token(end).is_one_of("; ,")) ++end;
        if (token(name + 1) != "=" || end >= tokens_.size() || !is_qualified(tokens_, name)) return;
        if (const auto value = value_between(name + 2, end)) constants_[token(name).text] = *value;
    }

    std::string struct_around(size_t at) const {
        while (at > 0 && token(at) != "struct") --at;
        return token(at + 1).text;
    }

    /// Empty if it gets none. `last` is the name, or the bracket that ends its size.
    std::string zero_of(const Declaration& declared, size_t last) const {
        std::string zero = is_plain_type(declared.type) ? declared.type + "(0)" : "";
        const auto members = members_.find(declared.type);
        if (aggregates_ && members != members_.end() &&
            std::ranges::count(members->second, "") == 0) {
            zero = format_text("{}({})", declared.type, fmt::join(members->second, ", "));
        }
        if (last == declared.at || zero.empty()) return zero;
        const int64_t size = aggregates_ ? value_between(declared.at + 2, last).value_or(0) : 0;
        if (size < 1 || size > longest_zeroed_array) return {};
        const std::vector<std::string> zeros(size, zero);
        return format_text("{}[]({})", declared.type, fmt::join(zeros, ", "));
    }

    void add_edit(const Declaration& declared, size_t last, const std::string& zero) {
        const size_t at = declared.at;
        if (declared.kind == Kind::variable && !is_qualified(tokens_, at))
            edits_[last] = token(last).text + " = " + zero;
        const size_t qualifier = at - (token(at - 2).is_one_of("lowp mediump highp") ? 3 : 2);
        if (declared.kind != Kind::parameter || token(qualifier) != "out") return;
        if (const std::optional<size_t> body = body_of(tokens_, at)) {
            edits_.try_emplace(*body, "{").first->second +=
                format_text(" {} = {};", token(at).text, zero);
        }
    }

    const SourceText& text_;
    const std::vector<Token>& tokens_;
    bool aggregates_;
    std::map<std::string, int64_t> constants_;
    /// The zeros of each struct's members.
    std::map<std::string, std::vector<std::string>> members_;
    TokenEdits edits_;
};

}  // namespace

void zero_variables(SourceText& text, bool aggregates) {
    const std::vector<Token> tokens = tokenize(text);
    apply_edits(text, tokens, Zeroer(text, tokens, aggregates).edits());
}

}  // namespace runnel
