#include "runnel/glsl/rewrites/zeroing.hpp"

#include <algorithm>

#include "runnel/core/format.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/integer_expression.hpp"

namespace runnel {
namespace {

using Kind = Declaration::Kind;

/// The longest zero initializer, in characters. It allows an array of about 100,000 numbers.
constexpr int64_t max_zero_text = 1'000'000;

/// Whether the declaration of this name has a qualifier that rules out adding an initializer.
bool is_qualified(const std::vector<Token>& tokens, size_t name) {
    for (size_t at = name; at-- > 0 && !tokens[at].is_one_of("; { }");) {
        if (!tokens[at].in_directive && tokens[at].is_one_of("const shared uniform in out"))
            return true;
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
    Zeroer(const std::vector<Token>& tokens, const std::map<std::string, double>& constants)
        : tokens_(tokens), constants_(constants.begin(), constants.end()) {}

    TokenEdits edits() {
        const Declarations declarations(tokens_);
        for (const Declaration& declared : declarations.all()) {
            if (declared.type == "int" || declared.type == "uint") note_constant(declared.at);
            if (token(declared.at - 1) != ",") type_at_ = type_before(declared.at);
            std::vector<int64_t> sizes;
            const size_t last = read_sizes(declared.at, sizes);
            read_sizes(type_at_, sizes);
            if (!token(last + 1).is_one_of("; , )")) continue;
            const std::string zero = zero_of(token(type_at_).text, sizes);
            if (declared.kind == Kind::member) members_[struct_around(declared.at)].push_back(zero);
            if (!zero.empty()) add_edit(declared, last, zero);
            if (!sizes.empty() && sizes.front() == 0)
                add_loop(declared, {sizes.begin() + 1, sizes.end()});
        }
        return std::move(edits_);
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    std::optional<int64_t> value_between(size_t first, size_t end) const {
        return constant_between(tokens_, first, end, constants_);
    }

    void note_constant(size_t name) {
        const size_t end = end_of_expression(tokens_, name);
        if (token(name + 1) != "=" || end >= tokens_.size() || !is_qualified(tokens_, name)) return;
        if (const auto value = value_between(name + 2, end)) constants_[token(name).text] = *value;
    }

    std::string struct_around(size_t at) const {
        while (at > 0 && token(at) != "struct") --at;
        return token(at + 1).text;
    }

    /// The token that names the type, before any sizes as in `float[3] name`.
    size_t type_before(size_t name) const {
        size_t at = name - 1;
        for (int nesting = 0; at > 0 && (nesting < 0 || token(at) == "]"); --at) {
            nesting += token(at).nesting_change();
        }
        return at;
    }

    /// Appends the sizes in the brackets after a token, with 0 for one that is not known and -1 for
    /// empty brackets. Returns the last token that it read.
    size_t read_sizes(size_t at, std::vector<int64_t>& sizes) const {
        while (token(at + 1) == "[") {
            const std::vector<size_t> ends = separators_in(tokens_, at + 1);
            if (ends.empty()) break;
            sizes.push_back(ends.back() == at + 2 ? -1
                                                  : value_between(at + 2, ends.back()).value_or(0));
            at = ends.back();
        }
        return at;
    }

    /// The constructor call for a zero of this type, or "" if unknown. `sizes` are outermost first.
    std::string zero_of(const std::string& type, const std::vector<int64_t>& sizes) const {
        std::string zero = builtin_type(type) ? type + "(0)" : "";
        const auto members = members_.find(type);
        if (members != members_.end() && std::ranges::count(members->second, "") == 0) {
            zero = format_text("{}({})", type, fmt::join(members->second, ", "));
        }
        std::string brackets;
        for (auto size = sizes.rbegin(); size != sizes.rend() && !zero.empty(); ++size) {
            if (*size < 1 || *size > max_zero_text / std::ssize(zero)) return {};
            brackets.insert(0, format_text("[{}]", *size));
            zero =
                format_text("{}{}({})", type, brackets, fmt::join(std::vector(*size, zero), ", "));
        }
        return zero;
    }

    /// Zeroes an array whose length only the compiler knows.
    void add_loop(const Declaration& declared, const std::vector<int64_t>& inner_sizes) {
        const std::string zero = zero_of(token(type_at_).text, inner_sizes);
        if (declared.kind != Kind::variable || declared.header_end || zero.empty() ||
            is_qualified(tokens_, declared.at)) {
            return;
        }
        std::string code =
            format_text(" for (int rn_i = 0; rn_i < {0}.length(); ++rn_i) {0}[rn_i] = {1};",
                        token(declared.at).text, zero);
        // Outside a function, only an initializer can run code.
        if (declared.is_global)
            code = format_text(
                " bool rn_clear{0}() {{{1} return true; }} bool rn_cleared{0} = rn_clear{0}();",
                declared.at, code);
        edits_.try_emplace(after_statement(tokens_, declared.start) - 1, ";").first->second += code;
    }

    void add_edit(const Declaration& declared, size_t last, const std::string& zero) {
        const size_t at = declared.at;
        if (declared.kind == Kind::variable && !is_qualified(tokens_, at))
            edits_[last] = token(last).text + " = " + zero;
        const size_t qualifier =
            type_at_ - (token(type_at_ - 1).is_one_of("lowp mediump highp") ? 2 : 1);
        if (declared.kind != Kind::parameter || token(qualifier) != "out") return;
        if (const std::optional<size_t> body = body_of(tokens_, at)) {
            edits_.try_emplace(*body, "{").first->second +=
                format_text(" {} = {};", token(at).text, zero);
        }
    }

    const std::vector<Token>& tokens_;
    /// The token of the type in the declaration being read.
    size_t type_at_ = 0;
    std::map<std::string, int64_t> constants_;
    /// The zeros of each struct's members.
    std::map<std::string, std::vector<std::string>> members_;
    TokenEdits edits_;
};

/// Turns `struct T { ... } a;` into `struct T { ... }; T a;`, so that `a` is declared as any other
/// variable is. A struct with no name gets one, since its zero needs a constructor.
void split_struct_declarations(SourceText& text) {
    const std::vector<Token> tokens = tokenize(text);
    TokenEdits edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "struct" || tokens[at].in_directive) continue;
        const bool has_name = token_at(tokens, at + 1) != "{";
        const size_t open = at + (has_name ? 2 : 1);
        const std::vector<size_t> ends = separators_in(tokens, open);
        // `precise` moves to the variable. The other qualifiers rule out a zero anyway.
        const bool is_precise = token_at(tokens, at - 1) == "precise";
        const size_t first = is_precise ? at - 1 : at;
        const Token& before = token_at(tokens, first - 1);
        const bool starts_statement =
            first == 0 || before.in_directive || before.is_one_of("; { } :");
        if (!starts_statement || token_at(tokens, open) != "{" || ends.empty() ||
            token_at(tokens, ends.back() + 1) == ";") {
            continue;
        }
        const std::string name = has_name ? tokens[at + 1].text : format_text("rn_unnamed{}", at);
        if (!has_name) edits[at] = "struct " + name;
        if (is_precise) edits[first] = "";
        edits[ends.back()] = format_text("}}; {}{} ", is_precise ? "precise " : "", name);
    }
    apply_edits(text, tokens, edits);
}

}  // namespace

void zero_variables(SourceText& text, const std::map<std::string, double>& constants) {
    split_struct_declarations(text);
    const std::vector<Token> tokens = tokenize(text);
    apply_edits(text, tokens, Zeroer(tokens, constants).edits());
}

}  // namespace runnel
