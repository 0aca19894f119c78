#include "runnel/sketch/analysis/code_size.hpp"

#include <algorithm>

#include "runnel/glsl/integer_expression.hpp"

namespace runnel {
namespace {

/// Ten rounds of Philox.
constexpr int random_weight = 150;
/// Sizes stop growing here, so that sums and small multiples of them fit an int.
constexpr int64_t max_size = 1 << 20;
/// Loops that nest deeper are taken to be open, which bounds the recursion.
constexpr int max_loop_nesting = 8;

class Measurer {
public:
    Measurer(const std::vector<Token>& tokens, const std::set<size_t>& reads,
             const std::map<size_t, int>& call_weights, const ParamValues& constants)
        : tokens_(tokens), reads_(reads), call_weights_(call_weights) {
        for (const auto& [name, value] : constants)
            constants_[name] = static_cast<int64_t>(std::clamp(value, -1e9, 1e9));
    }

    CodeSize measure(const Declarations& declarations) {
        std::vector<std::pair<size_t, size_t>> definitions;
        for (const Declaration& declared : declarations.all()) {
            if (declared.is_const && token(declared.at + 1) == "=") note_constant(declared.at);
            const size_t body = after_brackets(tokens_, declared.at + 1);
            if (declared.kind == Declaration::Kind::function && token(body) == "{")
                definitions.emplace_back(declared.at, body);
        }
        // A function may be called before its definition, which the second round then knows.
        for (int round = 0; round < 2; ++round) {
            for (const auto& [name, body] : definitions) {
                function_ = token(name).text;
                const CodeSize size = size_between(body, after_brackets(tokens_, body), 0);
                CodeSize& largest_overload = functions_[function_];
                const bool had_open_loops = largest_overload.has_open_loops;
                if (size.weight >= largest_overload.weight) largest_overload = size;
                largest_overload.has_open_loops = had_open_loops || size.has_open_loops;
            }
        }
        CodeSize total;
        for (const char* entry : {"update", "pair", "main", "rn_expression"})
            total.add(functions_[entry]);
        return total;
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    std::optional<int64_t> value_between(size_t first, size_t end) const {
        return constant_between(tokens_, first, end, constants_);
    }

    void note_constant(size_t name) {
        if (const auto value = value_between(name + 2, end_of_expression(tokens_, name)))
            constants_[token(name).text] = *value;
    }

    /// Whether a loop's header steps its counter by a whole number, and its body leaves that alone.
    bool only_counts(size_t counter, size_t semicolon, size_t close) const {
        const bool adds = token(semicolon + 2).is_one_of("+= -=") &&
                          value_between(semicolon + 3, close).value_or(0) != 0;
        const bool steps = close == semicolon + 3 && (token(semicolon + 1).is_one_of("++ --") ||
                                                      token(semicolon + 2).is_one_of("++ --"));
        for (size_t at = close, end = after_statement(tokens_, close + 1); at < end; ++at) {
            if (token(at).text == token(counter).text && is_assigned(tokens_, at)) return false;
        }
        return adds || steps;
    }

    /// At most how often a loop such as `for (int i = 0; i < 9; ++i)` runs.
    std::optional<int64_t> passes_of_loop(size_t at) const {
        const std::vector<size_t> ends = separators_in(tokens_, at + 1, ";");
        if (token(at) != "for" || ends.size() != 3 || !token(at + 2).is_one_of("int uint") ||
            token(at + 4) != "=" || token(ends[0] + 1).text != token(at + 3).text ||
            !token(ends[0] + 2).is_one_of("< <= > >=")) {
            return std::nullopt;
        }
        const auto first = value_between(at + 5, ends[0]);
        const auto limit = value_between(ends[0] + 3, ends[1]);
        if (!first || !limit || !only_counts(at + 3, ends[1], ends[2])) return std::nullopt;
        return std::abs(*limit - *first) + (token(ends[0] + 2).is_one_of("<= >=") ? 1 : 0);
    }

    CodeSize size_between(size_t first, size_t end, int loops_around) {
        CodeSize size;
        for (size_t at = first; at < end; ++at) {
            size.add({.weight = 1, .reads = reads_.contains(at) ? 1 : 0});
            const Token& word = token(at);
            if (call_weights_.contains(at)) size.add({call_weights_.at(at)});
            if (token(at + 1) != "(") continue;
            if (word == "random") size.add({random_weight});
            if (word == "random_normal") size.add({random_weight}, 2);
            if (word != function_ && functions_.contains(word.text))
                size.add(functions_.at(word.text));
            if (!word.is_one_of("for while")) continue;
            const auto passes = loops_around < max_loop_nesting ? passes_of_loop(at) : std::nullopt;
            size.has_open_loops |= !passes;
            if (!passes) continue;
            const size_t body = after_brackets(tokens_, at + 1);
            at = after_statement(tokens_, body) - 1;
            CodeSize one_pass = size_between(body, at + 1, loops_around + 1);
            one_pass.looped_weight = one_pass.weight;
            size.add(one_pass, *passes);
            size.add({.loop_passes = 1}, *passes + 1);
        }
        return size;
    }

    const std::vector<Token>& tokens_;
    const std::set<size_t>& reads_;
    const std::map<size_t, int>& call_weights_;
    std::map<std::string, int64_t> constants_;
    std::map<std::string, CodeSize> functions_;
    /// The function being measured.
    std::string function_;
};

}  // namespace

void CodeSize::add(const CodeSize& other, int64_t times) {
    for (const auto member :
         {&CodeSize::weight, &CodeSize::looped_weight, &CodeSize::reads, &CodeSize::loop_passes})
        this->*member = static_cast<int>(std::min(max_size, this->*member + times * other.*member));
    has_open_loops |= other.has_open_loops;
    has_varying_indices |= other.has_varying_indices;
}

CodeSize measure_code(const std::vector<Token>& tokens, const Declarations& declarations,
                      const std::set<size_t>& reads, const std::map<size_t, int>& call_weights,
                      const ParamValues& constants) {
    return Measurer(tokens, reads, call_weights, constants).measure(declarations);
}

}  // namespace runnel
