#include "runnel/sketch/shadertoy/shadertoy.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/named.hpp"
#include "runnel/glsl/preprocessor.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"

namespace runnel {
namespace {

std::string extension_of(const std::string& path) {
    return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace

bool has_shadertoy_extension(const std::string& path) {
    const std::string extension = extension_of(path);
    return !extension.empty() && listed(".glsl .frag .json", extension);
}

bool mentions_name(const SourceText& code, std::string_view name) {
    return std::ranges::count(tokenize(code), name, &Token::text) > 0;
}

SourceText shadertoy_lines(std::string_view text, const Origin& origin, const FileReader& read) {
    // In WebGL, a backslash carries a // comment on to the next line.
    std::string marked;
    bool continued = false;
    for (const std::string_view line : split(text, '\n')) {
        marked.append(continued ? "//" : "").append(line).append("\n");
        continued = (continued || line.find("//") != std::string_view::npos) &&
                    (line.ends_with('\\') || line.ends_with("\\\r"));
    }
    return expand_includes(marked, origin, read);
}

SourceText shadertoy_program(const SourceText& lines, const Origin& origin) {
    const std::map<std::string, int> webgl{{"GL_ES", 1},
                                           {"GL_FRAGMENT_PRECISION_HIGH", 1},
                                           {"__VERSION__", 300},
                                           {"HW_PERFORMANCE", 1}};
    const auto with_call = [&](SourceText text) {
        const auto entry = std::ranges::find_if(
            text, [](const SourceLine& line) { return mentions_name({line}, "mainImage"); });
        if (entry == text.end())
            throw_input_error(origin, "a Shadertoy pass needs void mainImage(out vec4, in vec2)");
        text.push_back({"void rn_call_update() { mainImage(rn_color, gl_FragCoord.xy); }",
                        entry->origin, entry->written});
        return text;
    };
    // A macro of that name either wraps the function, or stands in for it.
    SourceText expanded = preprocess(lines, webgl);
    return mentions_name(expanded, "mainImage") ? with_call(std::move(expanded))
                                                : preprocess(with_call(lines), webgl);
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
    PassSpec& pass = sketch.step.emplace_back(PassSpec{field, std::move(origin), {field}});
    return pass.body.emplace<ShadertoyPassSpec>(
        ShadertoyPassSpec{{PassKind::shadertoy, std::move(code)}, {}, field == shadertoy_image});
}

Sketch read_shadertoy(const std::string& path, const FileReader& read) {
    return extension_of(path) == ".json" ? read_shadertoy_export(path, read)
                                         : read_lone_shader(path, read);
}

}  // namespace runnel
