#include "runnel/sketch/analysis/raw_code.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/integer_expression.hpp"
#include "runnel/glsl/rewrites/zeroing.hpp"
#include "runnel/glsl/shader.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

/// Replacements for GLSL's built-ins. They make the several dispatches of a large grid look like
/// one, and keep a `discard` from losing the report of a fault.
const std::map<std::string, std::string> stand_ins{
    {"main", "rn_main"},
    {"discard", "rn_discard()"},
    {"gl_GlobalInvocationID", "(gl_GlobalInvocationID + rn_first_thread)"},
    {"gl_WorkGroupID", "(gl_WorkGroupID + rn_first_group)"},
    {"gl_NumWorkGroups", "rn_group_count"}};

/// Words that WebGL leaves free, and NVIDIA's compiler takes from C or from its extensions.
constexpr std::string_view nvidia_keywords =
    "char signed int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t float16_t "
    "float32_t float64_t";
constexpr std::string_view builtin_macros = "__LINE__ __FILE__ __VERSION__";

/// GLSL 4.30 takes only a literal in a layout, so arithmetic on params is worked out here.
void spell_out_group_size(const UserCode& code, const std::vector<Token>& tokens, size_t first,
                          const Sketch& sketch, const ParamValues& params, TokenEdits& edits) {
    const SourceLine& line = code.text[tokens[first - 1].line];
    size_t end = first;
    for (int nesting = 0; end < tokens.size(); ++end) {
        nesting += tokens[end].nesting_change();
        if (nesting < 0 || (nesting == 0 && tokens[end] == ",")) break;
    }
    const auto token_number = [&](size_t at) {
        return tokens.begin() + static_cast<std::ptrdiff_t>(at);
    };
    const std::vector<Token> expression(token_number(first), token_number(end));
    // A name that is no param is a macro for the driver to expand, or a mistake for it to report.
    if (std::ranges::any_of(expression, [&](const Token& token) {
            return token.is_name() && !params.contains(token.text);
        }))
        return;
    const int64_t size = evaluate_integers(expression, line, [&](const std::string& name) {
        if (constant_params(sketch).contains(name)) return static_cast<int64_t>(params.at(name));
        throw_input_error(line, "a group's size is fixed when it compiles; give '{}' const = true",
                          name);
    });
    for (size_t at = first; at < end; ++at) edits[at] = at == first ? std::to_string(size) : "";
}

/// The driver would blame the call of mainImage that follows the code, which has that function's
/// line.
void require_closed_braces(const SourceText& text, const std::vector<Token>& tokens) {
    std::vector<size_t> open_lines;
    for (const Token& token : tokens) {
        if (token.in_directive) continue;
        if (token == "{") open_lines.push_back(token.line);
        if (token == "}" && !open_lines.empty()) open_lines.pop_back();
    }
    if (!open_lines.empty())
        throw_input_error(text[open_lines.back()],
                          "this { is never closed; a } is missing after it");
}

}  // namespace

void adapt_raw_code(UserCode& code, PassKind kind, const Sketch& sketch,
                    const ParamValues& params) {
    const std::vector<Token> tokens = tokenize(code.text);
    TokenEdits edits;
    bool has_group_size = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const auto stand_in = stand_ins.find(tokens[at].text);
        if (stand_in != stand_ins.end()) edits[at] = stand_in->second;
        if (tokens[at].text.starts_with("local_size_") && token_at(tokens, at + 1) == "=") {
            has_group_size = true;
            spell_out_group_size(code, tokens, at + 2, sketch, params, edits);
        }
    }
    if (kind == PassKind::compute && !has_group_size) {
        throw_input_error(code.names.at("main"),
                          "a compute pass states its group's size, as in "
                          "layout(local_size_x = 16, local_size_y = 16) in;");
    }
    apply_edits(code.text, tokens, edits);
}

UserCode prepare_shadertoy_code(SourceText text, const Sketch& sketch, bool debug) {
    UserCode code{std::move(text)};
    code.debug_calls = rewrite_debug_calls(code.text, sketch, debug);
    const std::vector<Token> tokens = tokenize(code.text);
    require_fit_for_driver(code.text, tokens);
    require_closed_braces(code.text, tokens);
    code.size.weight = static_cast<int>(tokens.size());
    // WebGL leaves the names of desktop GLSL's functions free.
    NameSet clashing;
    NameSet functions;
    NameSet variables;
    const Declarations declarations(tokens);
    for (const Declaration& declared : declarations.all()) {
        const std::string& name = tokens[declared.at].text;
        if (is_desktop_function(name)) clashing.insert(name);
        (token_at(tokens, declared.at + 1) == "(" ? functions : variables).insert(name);
    }
    TokenEdits edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (!token.is_name()) continue;
        code.names.emplace(token.text, code.text[token.line]);
        code.has_loops |= token.is_one_of("for while");
        if (clashing.contains(token.text) || token.is_one_of(nvidia_keywords))
            edits[at] = "rn_own_" + token.text;
        // NVIDIA takes `float f = f(x);` for an initializer of the function. The code's own
        // function is the one to be renamed, since a variable's name may also be a swizzle.
        const bool is_call = token_at(tokens, at + 1) == "(";
        if (variables.contains(token.text) &&
            (is_glsl_function(token.text) ? !is_call : is_call && functions.contains(token.text)))
            edits[at] = "rn_own_" + token.text;
        // WebGL and Mesa let a name have two underscores in a row, and NVIDIA does not.
        if (token.text.find("__") != std::string::npos && !token.is_one_of(builtin_macros))
            edits[at] = replace_all(replace_all(token.text, "__", "_rn2_"), "__", "_rn2_");
        if (token == "discard") edits[at] = stand_ins.at(token.text);
    }
    code.size.has_open_loops = code.has_loops;
    apply_edits(code.text, tokens, edits);
    zero_variables(code.text);
    return code;
}

}  // namespace runnel
