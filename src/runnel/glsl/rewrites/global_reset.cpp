#include "runnel/glsl/rewrites/global_reset.hpp"

#include <algorithm>
#include <set>

#include "runnel/core/format.hpp"
#include "runnel/glsl/rewrites/renaming.hpp"
#include "runnel/glsl/tokens.hpp"

namespace runnel {
namespace {

using Statement = std::vector<Token>;

/// The declarations outside all functions, each with its semicolon.
std::vector<Statement> global_statements(const SourceText& text) {
    std::vector<Statement> statements;
    Statement current;
    int depth = 0;
    bool in_function = false;
    for (const Token& token : tokenize(text)) {
        if (token.in_directive) continue;
        in_function |= depth == 0 && token == "{" && !current.empty() && current.back() == ")";
        depth += token.nesting_change();
        current.push_back(token);
        if (depth == 0 && (in_function || token == ";")) {
            if (!in_function) statements.push_back(current);
            current.clear();
            in_function = false;
        }
    }
    return statements;
}

std::set<std::string> initialized_variables(const Statement& statement) {
    std::set<std::string> variables;
    std::string last_name;
    int depth = 0;
    for (const Token& token : statement) {
        if (token == "const" || token == "struct") return {};
        depth += token.nesting_change();
        if (depth == 0 && token.is_name()) last_name = token.text;
        if (depth == 0 && token == "=") variables.insert(last_name);
    }
    return variables;
}

/// `float a = 1.0;` gives `{ float rn_fresh_a = 1.0; a = rn_fresh_a; }`, which suits any type.
std::string reset_block(const Statement& statement, const std::set<std::string>& variables) {
    std::string block = "{";
    for (size_t at = 0; at < statement.size(); ++at) {
        const bool renamed =
            variables.contains(statement[at].text) && (at == 0 || statement[at - 1] != ".");
        block += " " + (renamed ? with_prefix("rn_fresh", statement[at].text) : statement[at].text);
    }
    for (const std::string& name : variables)
        block += format_text(" {} = {};", name, with_prefix("rn_fresh", name));
    return block + " }";
}

}  // namespace

void append_global_reset(SourceText& text) {
    const Origin end = text.empty() ? Origin{} : text.back().origin;
    SourceText function{{"void rn_reset_globals() {", end}};
    std::ptrdiff_t marks = 0;
    for (const Statement& statement : global_statements(text)) {
        const std::set<std::string> variables = initialized_variables(statement);
        if (variables.empty()) continue;
        // The #define tells the reset function whether an #if removed this declaration.
        const std::string mark = format_text("RN_GLOBAL_{}", marks);
        const auto line = text.begin() + static_cast<std::ptrdiff_t>(statement[0].line) + marks++;
        const Origin origin = line->origin;
        text.insert(line, {"#define " + mark, origin});
        function.push_back({"#ifdef " + mark, origin});
        function.push_back({reset_block(statement, variables), origin});
        function.push_back({"#endif", origin});
    }
    function.push_back({"}", end});
    text.insert(text.end(), function.begin(), function.end());
}

}  // namespace runnel
