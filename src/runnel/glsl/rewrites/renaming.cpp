#include "runnel/glsl/rewrites/renaming.hpp"

#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/glsl_type.hpp"

namespace runnel {
namespace {

struct GlobalNames {
    std::set<std::string> variables;
    std::set<std::string> functions;
    std::set<std::string> structs;
};

GlobalNames global_names(const std::vector<Token>& tokens) {
    GlobalNames names;
    int nesting = 0;
    bool in_initializer = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.in_directive) continue;
        nesting += token.nesting_change();
        if (nesting != 0) continue;
        if (token.is_one_of("= , ;")) in_initializer = token == "=";
        if (in_initializer || !token.is_name() || builtin_type(token.text) ||
            token.is_one_of("layout struct in") || names.structs.contains(token.text)) {
            continue;
        }
        const Token& after = token_at(tokens, at + 1);
        if (after == "{") names.structs.insert(token.text);
        if (after == "(") names.functions.insert(token.text);
        if (after.is_one_of("= , ; [")) names.variables.insert(token.text);
    }
    // A local struct that hides a global is renamed with it, constructor and all.
    for (size_t at = 1; at < tokens.size(); ++at) {
        const std::string& name = tokens[at].text;
        if (tokens[at - 1] == "struct" &&
            (names.variables.contains(name) || names.functions.contains(name))) {
            names.structs.insert(name);
        }
    }
    return names;
}

}  // namespace

std::string with_prefix(const std::string& prefix, const std::string& name) {
    return prefix + (name.starts_with('_') ? "x" : "_") + name;
}

void prefix_globals(SourceText& text, const std::string& prefix,
                    const std::set<std::string>& kept) {
    const std::vector<Token> tokens = tokenize(text);
    const Declarations declarations(tokens);
    const GlobalNames globals = global_names(tokens);
    std::set<size_t> members;
    for (const Declaration& declared : declarations.all()) {
        if (declared.kind == Declaration::Kind::member) members.insert(declared.at);
    }
    TokenEdits edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const std::string& name = tokens[at].text;
        if (tokens[at].in_directive || token_at(tokens, at - 1) == "." || members.contains(at))
            continue;
        // random(vec2) only overloads the random() that the code is given, which is_own tells
        // apart.
        const bool is_global = globals.structs.contains(name) ||
                               (token_at(tokens, at + 1) == "("
                                    ? globals.functions.contains(name) && !kept.contains(name) &&
                                          (!name.starts_with("random") || declarations.is_own(at))
                                    : globals.variables.contains(name));
        if (is_global) edits[at] = with_prefix(prefix, name);
    }
    apply_edits(text, tokens, edits);
}

}  // namespace runnel
