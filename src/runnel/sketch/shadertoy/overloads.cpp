#include "runnel/sketch/shadertoy/overloads.hpp"

#include <algorithm>
#include <set>

#include "runnel/core/text.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/shadertoy/interface.hpp"

namespace runnel {
namespace {

/// Some built-in functions' result and parameters. G stands for each of float and its vectors, I
/// for those of int, and M for each square matrix.
struct BuiltinForm {
    std::string_view names;
    std::string_view types;
};

constexpr std::array builtin_forms{
    BuiltinForm{"abs acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract "
                "inversesqrt log log2 normalize radians round sign sin sinh sqrt tan tanh trunc",
                "G G"},
    BuiltinForm{"atan max min mod pow reflect step", "G G G"},
    BuiltinForm{"max min mod", "G G float"},
    BuiltinForm{"step", "G float G"},
    BuiltinForm{"clamp faceforward mix smoothstep", "G G G G"},
    BuiltinForm{"clamp", "G G float float"},
    BuiltinForm{"mix refract", "G G G float"},
    BuiltinForm{"smoothstep", "G float float G"},
    BuiltinForm{"length", "float G"},
    BuiltinForm{"distance dot", "float G G"},
    BuiltinForm{"cross", "vec3 vec3 vec3"},
    BuiltinForm{"abs sign", "I I"},
    BuiltinForm{"max min", "I I I"},
    BuiltinForm{"clamp", "I I I I"},
    BuiltinForm{"inverse transpose", "M M"},
    BuiltinForm{"determinant", "float M"}};

using ParameterTypes = std::vector<std::string>;

std::string type_in_form(std::string_view word, size_t size) {
    constexpr std::array reals{"float", "vec2", "vec3", "vec4"};
    constexpr std::array integers{"int", "ivec2", "ivec3", "ivec4"};
    constexpr std::array matrices{"mat2", "mat2", "mat3", "mat4"};
    if (!listed("G I M", word)) return std::string(word);
    return (word == "G" ? reals : word == "I" ? integers : matrices).at(size);
}

/// The parameters of the function that is declared at this token.
ParameterTypes parameter_types_at(const std::vector<Token>& tokens, size_t name) {
    ParameterTypes types;
    size_t at = name + 2;
    for (const size_t end : separators_in(tokens, name + 1)) {
        while (tokens[at].is_one_of("const in out inout lowp mediump highp")) ++at;
        types.push_back(tokens[at].text);
        at = end + 1;
    }
    return types;
}

/// Functions that pass their arguments on to the built-in one, for each form that is not `taken`.
std::string forwarding_functions(const std::string& name, std::set<ParameterTypes> taken) {
    std::string code;
    for (const BuiltinForm& form : builtin_forms) {
        if (!listed(form.names, name)) continue;
        const std::vector<std::string_view> words = split(form.types, ' ');
        for (size_t size = 0; size < 4; ++size) {
            ParameterTypes types;
            std::vector<std::string> parameters;
            std::vector<std::string> arguments;
            for (size_t at = 1; at < words.size(); ++at) {
                types.push_back(type_in_form(words[at], size));
                arguments.push_back(format_text("rn_a{}", at));
                parameters.push_back(types.back() + " " + arguments.back());
            }
            if (!taken.insert(types).second) continue;
            code += format_text("{0} {1}{2}({3}) {{ return {2}({4}); }} ",
                                type_in_form(words[0], size), own_name_prefix, name,
                                fmt::join(parameters, ", "), fmt::join(arguments, ", "));
        }
    }
    return code;
}

}  // namespace

void keep_overloaded_builtins(SourceText& code) {
    const std::vector<Token> tokens = tokenize(code);
    const Declarations declarations(tokens);
    std::map<std::string, std::set<ParameterTypes>> own_forms;
    std::map<std::string, size_t> first_declared;
    for (const Declaration& declared : declarations.all()) {
        const std::string& name = tokens[declared.at].text;
        const bool is_builtin = std::ranges::any_of(
            builtin_forms, [&](const BuiltinForm& form) { return listed(form.names, name); });
        if (declared.kind != Declaration::Kind::function || !is_builtin) continue;
        own_forms[name].insert(parameter_types_at(tokens, declared.at));
        first_declared.emplace(name, declared.at);
    }
    SourceText forwarders;
    TokenEdits edits;
    for (const auto& [name, first] : first_declared) {
        forwarders.emplace_back(code[tokens[first].line]).code =
            forwarding_functions(name, own_forms.at(name));
        for (size_t at = first; at < tokens.size(); ++at) {
            if (tokens[at] == name && tokens[at - 1] != "." && token_at(tokens, at + 1) == "(")
                edits[at] = std::string(own_name_prefix) + name;
        }
    }
    apply_edits(code, tokens, edits);
    code.insert(code.begin(), forwarders.begin(), forwarders.end());
}

}  // namespace runnel
