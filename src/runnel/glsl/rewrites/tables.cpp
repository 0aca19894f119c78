#include "runnel/glsl/rewrites/tables.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "runnel/core/text.hpp"
#include "runnel/glsl/glsl_type.hpp"

namespace runnel {
namespace {

constexpr size_t max_table_entries = 32;
constexpr double max_table_number = 1000;

struct Table {
    /// An entry's type. A table of short arrays has vectors in their place.
    GlslType type;
    bool has_arrays = false;
    std::vector<std::vector<int>> entries;
};

/// The numbers in one entry, if it has only constructors and small whole literals.
std::optional<std::vector<int>> numbers_between(const std::vector<Token>& tokens, size_t first,
                                                size_t end, const GlslType& type) {
    std::vector<int> numbers;
    // A sign before a vector of ints negates them all.
    const bool is_negated = tokens[first] == "-" && type.base == GlslType::Base::int32 &&
                            token_at(tokens, first + 1).text == type.name() && type.rows > 1;
    for (size_t at = is_negated ? first + 1 : first; at < end; ++at) {
        const Token& token = tokens[at];
        if (token == "[") at = std::max(at, after_brackets(tokens, at) - 1);
        const bool is_sign = token == "-" && tokens[at - 1].is_one_of("( { ,") &&
                             !token_at(tokens, at + 1).is_name() && token_at(tokens, at + 1) != "(";
        if (is_sign || token.is_one_of("( ) { } [ ,") || token.text == type.name()) continue;
        const std::string digits = token.text.substr(0, token.text.find_last_not_of("uUfF") + 1);
        const std::optional<double> size = token.is_name() ? std::nullopt : parse_number(digits);
        const bool is_negative = tokens[at - 1] == "-";
        // A leading 0 makes a number octal, and a float has a zero of each sign.
        if (!size || *size != std::trunc(*size) || *size > max_table_number ||
            (token.text[0] == '0' && *size != 0) ||
            (is_negative && (*size == 0 || digits != token.text))) {
            return std::nullopt;
        }
        numbers.push_back(static_cast<int>(is_negative != is_negated ? -*size : *size));
    }
    return numbers;
}

std::optional<Table> table_of(const std::vector<Token>& tokens, const Declaration& declared) {
    if (declared.kind != Declaration::Kind::variable || !declared.is_const) return std::nullopt;
    // The brackets may follow the type or the name.
    size_t start = declared.start;
    while (start < declared.at && !builtin_type(tokens[start].text)) ++start;
    const std::optional<GlslType> type = builtin_type(tokens[start].text);
    int axes = 0;
    size_t list = 0;
    for (const size_t word : {start, declared.at}) {
        for (list = word + 1; token_at(tokens, list) == "["; list = after_brackets(tokens, list))
            ++axes;
    }
    if (!type || start == declared.at || type->columns != 1 || token_at(tokens, list) != "=" ||
        axes < 1 || axes > (type->is_scalar() ? 2 : 1)) {
        return std::nullopt;
    }
    list += token_at(tokens, list + 1).text == type->name() ? 2 : 1;
    while (token_at(tokens, list) == "[") list = after_brackets(tokens, list);
    if (!token_at(tokens, list).is_one_of("( {")) return std::nullopt;

    Table table{*type, axes == 2};
    for (const size_t end : separators_in(tokens, list)) {
        auto numbers = numbers_between(tokens, list + 1, end, *type);
        list = end;
        if (!numbers || numbers->empty() || numbers->size() > 4) return std::nullopt;
        if (table.has_arrays && table.entries.empty())
            table.type.rows = static_cast<int>(numbers->size());
        if (numbers->size() == 1) numbers->assign(table.type.rows, int{numbers->front()});
        if (std::ssize(*numbers) != table.type.rows) return std::nullopt;
        table.entries.push_back(std::move(*numbers));
    }
    const bool fits = !table.entries.empty() && table.entries.size() <= max_table_entries &&
                      (!table.has_arrays || table.type.rows > 1) &&
                      token_at(tokens, list + 1).is_one_of("; ,");
    return fits ? std::optional(table) : std::nullopt;
}

/// Whether the lookup from `first` up to `end` is, with any swizzle, a whole argument of a
/// constructor of floats. A table of floats then serves as well, and needs no conversion as it
/// runs.
bool becomes_float(const std::vector<Token>& tokens, size_t first, size_t end) {
    const size_t after = token_at(tokens, end) == "." ? end + 2 : end;
    return token_at(tokens, first - 1) == "(" && token_at(tokens, after).is_one_of(", )") &&
           token_at(tokens, first - 2).is_one_of("float vec2 vec3 vec4");
}

std::string lookup_function(const std::string& name, const std::string& type, const Table& table) {
    std::string choice;
    for (size_t entry = 0; entry < table.entries.size(); ++entry) {
        const std::string value =
            format_text("{}({})", type, fmt::join(table.entries[entry], ", "));
        choice += entry + 1 < table.entries.size() ? format_text("rn_i == {} ? {} : ", entry, value)
                                                   : value;
    }
    return format_text("{} {}(int rn_i) {{ return {}; }}", type, name, choice);
}

}  // namespace

bool is_table(const std::vector<Token>& tokens, const Declaration& declared) {
    return table_of(tokens, declared).has_value();
}

void spell_out_tables(SourceText& text) {
    const std::vector<Token> tokens = tokenize(text);
    const Declarations declarations(tokens);
    std::map<const Declaration*, Table> tables;
    std::set<const Declaration*> constants;
    const auto names_a_variable = [&](size_t first, size_t end) {
        for (size_t at = first; at < end; ++at) {
            const Declaration* declared = declarations.of(at);
            if (declared != nullptr && !constants.contains(declared) && !asks_length(tokens, at))
                return true;
        }
        return false;
    };
    for (const Declaration& declared : declarations.all()) {
        if (auto table = table_of(tokens, declared)) tables.emplace(&declared, std::move(*table));
        if (declared.is_const && declared.kind == Declaration::Kind::variable &&
            !names_a_variable(declared.at + 1, end_of_expression(tokens, declared.at))) {
            constants.insert(&declared);
        }
    }
    TokenEdits edits;
    std::map<std::string, SourceLine> functions;
    for (size_t at = 0; at < tokens.size() && !tables.empty(); ++at) {
        const auto found = tables.find(declarations.of(at));
        if (found == tables.end() || token_at(tokens, at + 1) != "[") continue;
        const auto& [declared, table] = *found;
        const size_t end = after_brackets(tokens, at + 1);
        if (!names_a_variable(at + 2, end) || (table.has_arrays && token_at(tokens, end) != "["))
            continue;
        const bool converts =
            table.type.base == GlslType::Base::int32 && becomes_float(tokens, at, end);
        const std::string type =
            (converts ? table.type.with_base(GlslType::Base::float32) : table.type).name();
        const std::string name = format_text("rn_table_{}_{}", declared->at, type);
        functions.insert(
            {name, {lookup_function(name, type, table), text[tokens[declared->at].line].origin}});
        edits[at] = name;
        edits[at + 1] = "(int(";
        edits[end - 1] = " RN_NOTHING))";
    }
    apply_edits(text, tokens, edits);
    for (const auto& [name, function] : functions) text.insert(text.begin(), function);
}

}  // namespace runnel
