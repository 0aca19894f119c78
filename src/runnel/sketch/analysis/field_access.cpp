#include "runnel/sketch/analysis/field_access.hpp"

#include <algorithm>
#include <utility>

#include "runnel/compute/launch_budget.hpp"
#include "runnel/core/named.hpp"
#include "runnel/glsl/integer_expression.hpp"

namespace runnel {
namespace {

/// Sums and products of literals, such as a macro's `-(2)`. Names could be hidden by others.
std::optional<int> literal_value(const std::vector<Token>& tokens, size_t first, size_t end) {
    for (size_t at = first; at < end; ++at) {
        if (!tokens[at].is_one_of("+ - * ( )") &&
            tokens[at].text.find_first_not_of("0123456789") != std::string::npos) {
            return std::nullopt;
        }
    }
    const std::optional<int64_t> value = constant_between(tokens, first, end);
    return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

/// The tokens inside the braces of `void update()`.
IndexRange body_of_update(const std::vector<Token>& tokens, const Declarations& declarations) {
    for (const Declaration& declared : declarations.all()) {
        if (declared.kind != Declaration::Kind::function || tokens[declared.at] != "update")
            continue;
        const size_t close = declared.at + (token_at(tokens, declared.at + 2) == "void" ? 3 : 2);
        if (token_at(tokens, close) != ")" || token_at(tokens, close + 1) != "{") continue;
        const std::vector<size_t> ends = separators_in(tokens, close + 1, ";");
        if (ends.empty()) continue;
        return {static_cast<int64_t>(close + 2), static_cast<int64_t>(ends.back() - close - 2)};
    }
    return {};
}

/// The first tokens of the body's own statements, up to the first that might return.
std::set<size_t> statements_always_reached(const std::vector<Token>& tokens, IndexRange body) {
    std::set<size_t> starts;
    int nesting = 0;
    for (auto at = static_cast<size_t>(body.first); std::cmp_less(at, body.end()); ++at) {
        if (tokens[at] == "return") break;
        if (nesting == 0 && tokens[at - 1].is_one_of("{ } ;")) starts.insert(at);
        nesting += tokens[at].nesting_change();
    }
    return starts;
}

/// Whether the code might change the variable that has a field's value at this cell.
bool may_assign(const std::vector<Token>& tokens, const std::string& field) {
    const bool has_outputs = has_output_parameters(tokens);
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == field && token_at(tokens, at - 1) != "." &&
            token_at(tokens, at + 1) != "(" && may_be_assigned(tokens, at, has_outputs)) {
            return true;
        }
    }
    return false;
}

}  // namespace

Offsets offsets_of_read(const std::vector<Token>& tokens, size_t at, size_t axes) {
    Offsets offsets{0, 0, 0};
    if (token_at(tokens, at + 1) != "(") return offsets;
    const std::vector<size_t> ends = separators_in(tokens, at + 1);
    for (size_t axis = 0; axis < axes; ++axis) {
        offsets.at(axis) =
            ends.size() == axes
                ? literal_value(tokens, axis == 0 ? at + 2 : ends[axis - 1] + 1, ends[axis])
                : std::nullopt;
    }
    return offsets;
}

FieldResults find_results(const std::vector<Token>& tokens, const Declarations& declarations,
                          const Sketch& sketch) {
    std::map<std::string, std::vector<size_t>> mentions;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "next" || token_at(tokens, at - 1) == ".") continue;
        if (token_at(tokens, at + 1) != "." || declarations.is_own(at)) return {};
        mentions[token_at(tokens, at + 2).text].push_back(at);
    }
    const IndexRange body = body_of_update(tokens, declarations);
    const std::set<size_t> starts = statements_always_reached(tokens, body);
    FieldResults results;
    for (const auto& [name, places] : mentions) {
        const size_t first = places.front();
        if (!starts.contains(first) || token_at(tokens, first + 3) != "=" ||
            std::cmp_greater(places.back(), body.end())) {
            continue;
        }
        size_t end = first;
        while (end < tokens.size() && tokens[end] != ";") ++end;
        if (places.size() > 1 && places[1] < end) continue;
        results.overwritten.insert(name);
        if (places.size() > 1 || end != first + 5 || declarations.is_own(first + 4)) continue;
        const FieldSpec* source = find_named(sketch.fields, tokens[first + 4].text);
        if (source != nullptr && !may_assign(tokens, source->name))
            results.copies.emplace(name, source->name);
    }
    return results;
}

}  // namespace runnel
