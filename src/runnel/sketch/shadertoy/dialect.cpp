#include "runnel/sketch/shadertoy/dialect.hpp"

#include <algorithm>
#include <set>

#include "runnel/core/text.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/preprocessor.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/sketch/shadertoy/interface.hpp"

namespace runnel {
namespace {

/// The words that GLSL 4.30 takes, and some earlier version leaves free. Types are found apart.
constexpr std::string_view later_keywords =
    "active atomic_uint buffer centroid coherent common filter fixed flat half input layout "
    "noperspective output packed partition patch precise readonly resource restrict row_major "
    "sample shared smooth subroutine superp volatile writeonly image1D image2D image3D imageCube "
    "imageBuffer samplerBuffer";

/// The functions that came with GLSL 1.20 to 3.30. raw_code.cpp frees those of desktop GLSL alone.
constexpr std::string_view later_functions =
    "acosh asinh atanh cosh determinant floatBitsToInt floatBitsToUint intBitsToFloat inverse "
    "isinf isnan modf outerProduct packHalf2x16 packSnorm2x16 packUnorm2x16 round roundEven sinh "
    "tanh texelFetch texelFetchOffset texture textureGrad textureLod textureOffset textureProj "
    "textureProjGrad textureProjLod textureSize transpose trunc uintBitsToFloat unpackHalf2x16 "
    "unpackSnorm2x16 unpackUnorm2x16";

/// The extensions whose features GLSL 4.30 has, but whose names its drivers may not know.
constexpr std::string_view absorbed_extensions =
    "GL_OES_standard_derivatives GL_OES_texture_3D GL_EXT_shader_texture_lod GL_EXT_draw_buffers "
    "GL_EXT_gpu_shader4 GL_ARB_shader_texture_lod GL_ARB_shading_language_include "
    "GL_GOOGLE_include_directive GL_GOOGLE_cpp_style_line_directive";

/// Today's name for `texture2DLodEXT` and the like, or nothing for any other name.
std::optional<std::string> modern_texture_call(std::string_view name) {
    if (name.ends_with("EXT") || name.ends_with("ARB")) name.remove_suffix(3);
    for (const std::string_view family : {"texture2D", "texture3D", "textureCube"}) {
        if (!name.starts_with(family)) continue;
        const std::string_view how = name.substr(family.size());
        if (how.empty() || listed("Lod Grad Proj ProjLod ProjGrad", how))
            return "texture" + std::string(how);
    }
    return std::nullopt;
}

bool is_later_keyword(const Token& word) {
    const bool was_always_a_type = word.is_one_of(
        "bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 "
        "mat3 mat4");
    return word.is_one_of(later_keywords) || (builtin_type(word.text) && !was_always_a_type);
}

/// The keywords that the code declares as names of its own.
std::set<std::string> keywords_used_as_names(const std::vector<Token>& tokens,
                                             const Declarations& declarations) {
    std::set<std::string> names;
    for (const Declaration& declared : declarations.all()) {
        // After a qualifier, the word is another one, or a type.
        if (is_later_keyword(tokens[declared.at]) &&
            !listed("const uniform in out inout flat lowp mediump highp", declared.type)) {
            names.insert(tokens[declared.at].text);
        }
    }
    for (size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at - 1] == "struct" && is_later_keyword(tokens[at]))
            names.insert(tokens[at].text);
    }
    return names;
}

std::optional<size_t> line_of_main(const SourceText& code) {
    const std::vector<Token> tokens = tokenize(code);
    for (size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at] == "main" && tokens[at - 1] == "void" && token_at(tokens, at + 1) == "(" &&
            !tokens[at].in_directive) {
            return tokens[at].line;
        }
    }
    return std::nullopt;
}

/// Makes the outputs plain globals. Returns the picture's color as a vec4, or "" if there is none.
std::string take_outputs(SourceText& code) {
    ShaderInterface interface(code);
    std::string color;
    for (const InterfaceVariable& output : interface.variables()) {
        if (output.storage != InterfaceVariable::Storage::output) continue;
        if (output.name == "gl_FragColor") {
            interface.replace(output, "");
            continue;
        }
        interface.make_global(output);
        const std::optional<GlslType> type = builtin_type(output.type);
        if (!type || (!color.empty() && output.layout != "location=0")) continue;
        color = format_text("vec4({}{}{})", output.name, output.is_array ? "[0]" : "",
                            padding_to_four(type->rows));
    }
    interface.apply();
    return color;
}

}  // namespace

GlslVersion take_version(SourceText& lines) {
    std::optional<GlslVersion> version;
    for (SourceLine& line : lines) {
        if (!trim(line.code).starts_with(version_mark)) continue;
        const std::vector<Token> words = tokenize({line});
        const auto number = as_integer(parse_number(token_at(words, 3).text), 100, 999);
        if (number && !version)
            version = {static_cast<int>(*number), *number == 100 || token_at(words, 4) == "es"};
        line.code.clear();
    }
    return version.value_or(GlslVersion{});
}

SourceText preprocess_as(const SourceText& lines, GlslVersion version) {
    std::map<std::string, int> macros{
        {"__VERSION__", version.number}, {"GL_FRAGMENT_PRECISION_HIGH", 1}, {"HW_PERFORMANCE", 1}};
    if (version.is_es) macros["GL_ES"] = 1;
    if (version.number == 100)
        macros.insert({{"GL_OES_standard_derivatives", 1}, {"GL_EXT_shader_texture_lod", 1}});
    return preprocess(lines, macros);
}

bool defines_main(const SourceText& code) {
    return line_of_main(code).has_value();
}

void modernize(SourceText& code, GlslVersion version) {
    const std::vector<Token> tokens = tokenize(code);
    const Declarations declarations(tokens);
    const std::set<std::string> keywords = keywords_used_as_names(tokens, declarations);
    std::set<size_t> members;
    for (const Declaration& declared : declarations.all()) {
        if (declared.kind == Declaration::Kind::member) members.insert(declared.at);
    }
    TokenEdits edits;
    std::vector<size_t> needless_lines;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.in_directive && token.is_one_of(absorbed_extensions))
            needless_lines.push_back(token.line);
        if (token.in_directive || !token.is_name()) continue;
        const bool is_call = token_at(tokens, at + 1) == "(";
        // From GLSL 1.30 on, a function of the code's own only overloads the built-in one.
        const bool hides_function = token.is_one_of(later_functions) && !members.contains(at) &&
                                    (!is_call || version.number < 130) &&
                                    declarations.of(at) != nullptr;
        if (hides_function || keywords.contains(token.text)) {
            edits[at] = std::string(own_name_prefix) + token.text;
        } else if (const auto modern = modern_texture_call(token.text)) {
            if (is_call && declarations.of(at) == nullptr) edits[at] = *modern;
        }
    }
    apply_edits(code, tokens, edits);
    for (const size_t line : needless_lines) code[line].code.clear();
}

void call_main(SourceText& code) {
    SourceLine call = code[line_of_main(code).value()];
    const std::string output = take_outputs(code);
    const std::vector<Token> tokens = tokenize(code);
    TokenEdits edits;
    bool sets_color = false;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token == "main" && token_at(tokens, at + 1) == "(") edits[at] = own_main;
        if (token == "gl_TexCoord")
            edits[at] = "vec4[](vec4(gl_FragCoord.xy / iResolution.xy, 0, 1))";
        if (!token.is_one_of("gl_FragColor gl_FragData")) continue;
        sets_color = true;
        edits[at] = "rn_color";
        if (token == "gl_FragColor") continue;
        if (token_at(tokens, at + 2) != "0" || token_at(tokens, at + 3) != "]")
            throw_input_error(code[token.line], "there is one picture, which is gl_FragData[0]");
        for (size_t index = at + 1; index <= at + 3; ++index) edits[index] = "";
    }
    if (!sets_color && output.empty()) {
        throw_input_error(call,
                          "main() draws nothing: a fragment shader sets gl_FragColor or an out "
                          "vec4, and other GLSL needs a folder with a sketch.toml");
    }
    apply_edits(code, tokens, edits);
    call.code = format_text("void rn_call_update() {{ {}();{} }}", own_main,
                            sets_color ? "" : " rn_color = " + output + ";");
    code.push_back(std::move(call));
}

void clear_discarded_pixels(SourceText& code, const std::string& field, bool is_image) {
    const std::vector<Token> tokens = tokenize(code);
    if (std::ranges::count(tokens, own_main, &Token::text) == 0) return;
    TokenEdits edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "discard") edits[at] = "rn_discard_and_clear()";
    }
    if (edits.empty()) return;
    apply_edits(code, tokens, edits);
    const SourceText helper = fill_template("sketch/shadertoy/discard.glsl",
                                            {{"NAME", field}, {"ALPHA", flag(is_image)}}, {});
    code.insert(code.begin(), helper.begin(), helper.end());
}

}  // namespace runnel
