#include "runnel/glsl/rewrites/known_counters.hpp"

#include <set>

#include "runnel/core/format.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/integer_expression.hpp"

namespace runnel {
namespace {

constexpr int64_t max_spelled_passes = 32;

class CounterSpeller {
public:
    CounterSpeller(const std::vector<Token>& tokens,
                   const std::map<std::string, int64_t>& constants)
        : tokens_(tokens), declarations_(tokens), constants_(constants) {}

    TokenEdits spell() && {
        const bool has_outputs = has_output_parameters(tokens_);
        for (size_t at = 0; at < tokens_.size(); ++at) {
            const Declaration* declared = declarations_.of(at);
            if (declared != nullptr && declared->header_end && at >= *declared->header_end &&
                may_be_assigned(tokens_, at, has_outputs)) {
                changed_in_body_.insert(declared);
            }
        }
        for (const Declaration& declared : declarations_.all()) {
            const size_t at = declared.at;
            if (declared.type != "int" || token(at + 1) != "=") continue;
            if (declared.is_const)
                values_[&declared] = value_between(at + 2, end_of_expression(tokens_, at));
            if (token(at - 3) == "for" && !changed_in_body_.contains(&declared)) spell_loop(at);
        }
        return std::move(edits_);
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    std::optional<int64_t> value_between(size_t first, size_t end) {
        std::map<std::string, int64_t> known = constants_;
        for (size_t at = first; at < end; ++at) {
            const Declaration* declared = declarations_.of(at);
            if (declared == nullptr) continue;
            const std::optional<int64_t> value = values_[declared];
            if (!value) return std::nullopt;
            known[token(at).text] = *value;
        }
        const auto value = constant_between(tokens_, first, end, known);
        return value && std::abs(*value) <= INT16_MAX ? value : std::nullopt;
    }

    /// Takes `for (int i = 0; i < 9; ++i)`, and the like with `<=`, or downwards.
    void spell_loop(size_t counter) {
        const std::vector<size_t> ends = separators_in(tokens_, counter - 2, ";");
        if (ends.size() != 3 || ends[2] != ends[1] + 3) return;
        const std::string& name = token(counter).text;
        const Token& test = token(ends[0] + 2);
        // The increment is `i++` or `++i`.
        const bool is_postfix = token(ends[1] + 1).text == name;
        const size_t stepped = ends[1] + (is_postfix ? 1 : 2);
        const Token& sign = token(ends[1] + (is_postfix ? 2 : 1));
        const int step = sign == "++" ? 1 : -1;
        const auto first = value_between(counter + 2, ends[0]);
        const auto limit = value_between(ends[0] + 3, ends[1]);
        if (token(ends[0] + 1).text != name || token(stepped).text != name || !first || !limit ||
            !sign.is_one_of("++ --") || !test.is_one_of(step > 0 ? "< <=" : "> >=") ||
            has_weaker_operator(ends[0] + 3, ends[1])) {
            return;
        }
        const int64_t last = test.is_one_of("< >") ? *limit - step : *limit;
        const int64_t passes = (last - *first) * step + 1;
        if (passes < 2 || passes > max_spelled_passes) return;

        const std::string hidden = format_text("rn_count_{}", counter);
        std::string choice;
        for (int64_t value = *first + step; value != last; value += step)
            choice += format_text("{0} == {1} ? {1} : ", hidden, value);
        edits_[ends[0]] = format_text(", {} = {};", hidden, *first);
        edits_[ends[0] + 1] = edits_[stepped] = hidden;
        edits_[ends[2]] = format_text(", {} = RN_COUNTER({}, {}{}))", name, hidden, choice, last);
    }

    /// In `i < 4 && 1`, what follows the comparison is not its limit.
    bool has_weaker_operator(size_t first, size_t end) const {
        for (size_t at = first; at < end; ++at) {
            if (token(at).is_one_of("< <= > >= == != & | ^ && || ^^ ?")) return true;
        }
        return false;
    }

    const std::vector<Token>& tokens_;
    const Declarations declarations_;
    const std::map<std::string, int64_t>& constants_;
    std::set<const Declaration*> changed_in_body_;
    std::map<const Declaration*, std::optional<int64_t>> values_;
    TokenEdits edits_;
};

}  // namespace

void spell_out_counters(SourceText& text, const std::map<std::string, int64_t>& constants) {
    const std::vector<Token> tokens = tokenize(text);
    apply_edits(text, tokens, CounterSpeller(tokens, constants).spell());
}

}  // namespace runnel
