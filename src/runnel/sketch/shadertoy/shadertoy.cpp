#include "runnel/sketch/shadertoy/shadertoy.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/shadertoy/declared_inputs.hpp"
#include "runnel/sketch/shadertoy/dialect.hpp"
#include "runnel/sketch/shadertoy/overloads.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"

namespace runnel {
namespace {

std::string extension_of(const std::string& path) {
    return lower_case(std::filesystem::path(path).extension().string());
}

/// The line, with `version_mark` in place of a `#version`.
std::string with_version_marked(std::string_view line) {
    constexpr std::string_view word = "version";
    const std::string_view code = trim(line);
    if (!code.starts_with('#') || !trim(code.substr(1)).starts_with(word)) return std::string(line);
    return std::string(version_mark).append(line.substr(line.find(word) + word.size()));
}

SourceText with_call_of_main_image(SourceText text, const Origin& origin) {
    const auto entry = std::ranges::find_if(
        text, [](const SourceLine& line) { return mentions_name({line}, "mainImage"); });
    if (entry == text.end()) {
        throw_input_error(origin, "a pass needs void mainImage(out vec4, in vec2), or void main()");
    }
    text.push_back({"void rn_call_update() { mainImage(rn_color, gl_FragCoord.xy); }",
                    entry->origin, entry->written});
    return text;
}

}  // namespace

bool has_shadertoy_extension(const std::string& path) {
    const std::string extension = extension_of(path);
    return !extension.empty() && listed(".glsl .frag .fs .fsh .glslf .json", extension);
}

bool mentions_name(const SourceText& code, std::string_view name) {
    return std::ranges::count(tokenize(code), name, &Token::text) > 0;
}

SourceText shadertoy_lines(std::string_view text, const Origin& origin, const FileReader& read) {
    // In WebGL, a backslash carries a // comment on to the next line.
    std::string marked;
    bool continued = false;
    for (const std::string_view line : split(without_byte_order_mark(text), '\n')) {
        marked.append(continued ? "//" : "").append(with_version_marked(line)).append("\n");
        continued = (continued || line.find("//") != std::string_view::npos) &&
                    (line.ends_with('\\') || line.ends_with("\\\r"));
    }
    return expand_includes(marked, origin, read);
}

SourceText shadertoy_program(const SourceText& lines, const Origin& origin) {
    constexpr GlslVersion webgl2{300, true};
    SourceText source = lines;
    const GlslVersion version = take_version(source);
    SourceText code = preprocess_as(source, webgl2);
    // A file may hold a main() for other programs, behind a macro that Shadertoy's pass lacks.
    if (defines_main(code) || !mentions_name(code, "mainImage")) {
        SourceText whole = preprocess_as(source, version);
        if (defines_main(whole)) {
            modernize(whole, version);
            keep_overloaded_builtins(whole);
            call_main(whole);
            return whole;
        }
    }
    // A macro of that name either wraps the function, or stands in for it.
    code = mentions_name(code, "mainImage")
               ? with_call_of_main_image(std::move(code), origin)
               : preprocess_as(with_call_of_main_image(source, origin), webgl2);
    modernize(code, webgl2);
    keep_overloaded_builtins(code);
    return code;
}

Formula add_size_param(Sketch& sketch, const std::string& name, double value) {
    ParamSpec param{{name, "In pixels", OptionType::integer, value, std::min(value, 1.0)}};
    param.hidden = value == 0;
    sketch.params.push_back(param);
    return Formula::parse(name);
}

Sketch empty_shadertoy(const std::string& path) {
    Sketch sketch{.title = std::filesystem::path(path).stem()};
    add_size_param(sketch, "width", 640);
    add_size_param(sketch, "height", 360);
    add_shader_clock(sketch);
    for (const char* name : shadertoy_mouse) {
        ParamSpec param{{name, "A component of iMouse", OptionType::real, 0.0}};
        param.hidden = true;
        sketch.params.push_back(param);
        sketch.controls.mouse_params.emplace_back(name);
    }
    sketch.view = {
        .field = shadertoy_image, .colormap = std::string(rgb_colors), .cells_are_pixels = true};
    return sketch;
}

FieldSpec& add_shadertoy_field(Sketch& sketch, const std::string& name, std::vector<Formula> shape,
                               std::string_view type) {
    return sketch.fields.emplace_back(FieldSpec{.name = name,
                                                .origin = {sketch.title, 1},
                                                .type = cell_type_named(type).value(),
                                                .shape = std::move(shape),
                                                .may_hold_any_bits = true});
}

ShadertoyPassSpec& add_shadertoy_pass(Sketch& sketch, const std::string& field, SourceText code,
                                      Origin origin) {
    add_shadertoy_field(sketch, field, {Formula::parse("height"), Formula::parse("width")});
    connect_declared_inputs(sketch, code);
    clear_discarded_pixels(code, field, field == shadertoy_image);
    PassSpec& pass = sketch.step.emplace_back(PassSpec{field, std::move(origin), {field}});
    return pass.body.emplace<ShadertoyPassSpec>(
        ShadertoyPassSpec{{PassKind::shadertoy, std::move(code)}, {}, field == shadertoy_image});
}

Sketch read_shadertoy(const std::string& path, const FileReader& read) {
    return extension_of(path) == ".json" ? read_shadertoy_export(path, read)
                                         : read_lone_shader(path, read);
}

}  // namespace runnel
