#include "runnel/sketch/shadertoy/declared_inputs.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/glsl_type.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/shadertoy/uniform_param.hpp"

namespace runnel {
namespace {

/// A value that other programs give to the uniforms of some names.
struct SiteUniform {
    std::string_view names;
    const char* value;
    int components;
};

constexpr const char* surface_size = "vec2(iResolution.x / iResolution.y, 1)";

constexpr std::array site_uniforms{
    SiteUniform{"iTime iGlobalTime u_time uTime time", "iTime", 1},
    SiteUniform{"iTimeDelta u_delta", "iTimeDelta", 1},
    SiteUniform{"iFrame u_frame", "iFrame", 1},
    SiteUniform{"iFrameRate", "iFrameRate", 1},
    SiteUniform{"iSampleRate", "iSampleRate", 1},
    SiteUniform{"iResolution u_resolution uResolution resolution", "iResolution", 3},
    SiteUniform{"iMouse", "iMouse", 4},
    SiteUniform{"iDate u_date", "iDate", 4},
    SiteUniform{"u_pixelDensity", "1", 1},
    SiteUniform{"surfaceSize", surface_size, 2}};

/// The names of sketch/codegen/shadertoy.glsl.
constexpr std::string_view shadertoy_numbers =
    "iResolution iTime iTimeDelta iFrameRate iFrame iMouse iDate iSampleRate";
constexpr std::string_view shadertoy_channel_names =
    "iChannelTime iChannelResolution iChannel0 iChannel1 iChannel2 iChannel3";

/// The variable's components, or 0 unless it is a scalar or a vector.
int components_of(const InterfaceVariable& variable) {
    const std::optional<GlslType> type = builtin_type(variable.type);
    return type && type->columns == 1 && !variable.is_array ? type->rows : 0;
}

/// A value as the variable's type, cut short or padded with zeros.
std::string converted_for(const InterfaceVariable& variable, std::string_view value, int count) {
    std::string zeros;
    for (; count < components_of(variable); ++count) zeros += ", 0";
    return format_text("{}({}{})", variable.type, value, zeros);
}

/// What a vertex shader that covers the picture would give a varying of this name, as a vec4.
std::optional<std::string> varying_value(const InterfaceVariable& varying) {
    const std::string place = "gl_FragCoord.xy / iResolution.xy";
    const std::string name = lower_case(varying.written_name());
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (name == "surfaceposition")
        return format_text("vec4(({} - 0.5) * {}, 0, 1)", place, surface_size);
    if (has("fragcoord")) return "gl_FragCoord";
    if (has("color") || has("colour")) return "vec4(1)";
    if (has("normal")) return "vec4(0, 0, 1, 0)";
    const bool is_texture_place = has("tex") || has("uv");
    if (has("pos") && !is_texture_place) return format_text("vec4(2.0 * {} - 1.0, 0, 1)", place);
    if (is_texture_place || components_of(varying) == 2)
        return format_text("vec4({}, 0, 1)", place);
    return std::nullopt;
}

class InputConnector {
public:
    InputConnector(Sketch& sketch, SourceText& code) : sketch_(sketch), interface_(code) {}

    void connect() {
        free_shadertoy_names();
        std::set<std::string> seen;
        for (const InterfaceVariable& variable : interface_.variables()) {
            if (variable.storage == InterfaceVariable::Storage::output) continue;
            // Common and a pass may both declare it.
            if (!seen.insert(variable.type + " " + variable.name).second ||
                listed(shadertoy_channel_names, variable.name)) {
                interface_.replace(variable, "");
            } else if (variable.storage == InterfaceVariable::Storage::input) {
                connect_varying(variable);
            } else if (!connect_site_uniform(variable) && !connect_pointer(variable)) {
                connect_own_uniform(variable);
            }
        }
        interface_.apply();
    }

private:
    /// Shaders for other programs often declare Shadertoy's names, as uniforms or plain globals.
    void free_shadertoy_names() {
        const Declarations declarations(interface_.tokens());
        bool has_global_time = false;
        for (const Declaration& declared : declarations.all()) {
            const std::string& name = interface_.tokens()[declared.at].text;
            has_global_time |= name == "iGlobalTime";
            if (!declared.is_global) continue;
            const bool is_in_interface =
                std::ranges::count(interface_.variables(), name, &InterfaceVariable::name) > 0;
            if (listed(shadertoy_numbers, name) ||
                (listed(shadertoy_channel_names, name) && !is_in_interface)) {
                interface_.rename(name, std::string(own_name_prefix) + name);
            }
        }
        // Shadertoy's earlier name for it.
        if (!has_global_time) interface_.rename("iGlobalTime", "iTime");
    }

    void connect_varying(const InterfaceVariable& varying) {
        if (varying.name == "gl_FragCoord") {
            if (varying.layout.empty()) return interface_.replace(varying, "");
            throw_input_error(interface_.line_of(varying),
                              "gl_FragCoord takes no layout here: it counts from the bottom left");
        }
        const std::optional<std::string> value = varying_value(varying);
        if (value && components_of(varying) > 0)
            return interface_.make_global(varying, converted_for(varying, *value, 4));
        leave_unset(varying, "no vertex shader runs");
    }

    bool connect_site_uniform(const InterfaceVariable& uniform) {
        const int components = components_of(uniform);
        const auto* site = std::ranges::find_if(site_uniforms, [&](const SiteUniform& known) {
            return listed(known.names, uniform.name);
        });
        if (site == site_uniforms.end() || components == 0 ||
            (components == 1) != (site->components == 1)) {
            return false;
        }
        interface_.make_global(uniform, converted_for(uniform, site->value, site->components));
        return true;
    }

    bool connect_pointer(const InterfaceVariable& uniform) {
        if (!listed("u_mouse uMouse mouse", uniform.name) || components_of(uniform) < 2)
            return false;
        // glslsandbox's mouse starts in the middle.
        const bool is_fraction = uniform.name == "mouse";
        UniformParam pointer{{{uniform.name, "Follows the mouse", OptionType::real, 0.0},
                              interface_.line_of(uniform).origin},
                             std::vector(2, is_fraction ? 0.5 : 0.0)};
        pointer.spec.hidden = true;
        const std::vector<std::string> components = read_param(uniform, pointer).components;
        std::vector<PointerControl>& pointers = sketch_.controls.pointers;
        if (interface_.uses(uniform.name) &&
            std::ranges::count(pointers, components, &PointerControl::components) == 0) {
            using Unit = PointerControl::Unit;
            pointers.push_back({is_fraction ? Unit::fraction : Unit::pixels, components});
        }
        return true;
    }

    void connect_own_uniform(const InterfaceVariable& uniform) {
        if (uniform.type.find("sampler") <= 1 || uniform.type.find("image") <= 1) {
            if (!interface_.uses(uniform.name)) return interface_.replace(uniform, "");
            if (uniform.type == "sampler2D" && !uniform.is_array) {
                note_at(sketch_, interface_.line_of(uniform).origin,
                        format_text("nothing sets '{}', so it reads iChannel0, as on Shadertoy",
                                    uniform.written_name()));
                interface_.rename(uniform.name, "iChannel0");
                return interface_.replace(uniform, "");
            }
            throw_input_error(interface_.line_of(uniform),
                              "nothing can be bound to '{}'. A pass reads iChannel0 to iChannel3, "
                              "and a lone file also a sampler2D of any name",
                              uniform.written_name());
        }
        if (const auto param = read_uniform_param(interface_, uniform)) {
            read_param(uniform, *param);
        } else {
            leave_unset(
                uniform,
                "a param is a float, int, bool or vector whose default is plain arithmetic");
        }
    }

    /// Has the variable take its value from this param, which is added to the sketch.
    const ParamSpec& read_param(const InterfaceVariable& uniform, const UniformParam& param) {
        const ParamSpec& added = add_uniform_param(sketch_, param);
        const std::string carrier = param_uniform_prefix + added.name;
        const bool is_renamed = listed(shadertoy_numbers, uniform.name);
        interface_.replace(
            uniform,
            format_text("uniform {} {}; {} {}{} = {};", glsl_type_of(added), carrier, uniform.type,
                        is_renamed ? own_name_prefix : "", uniform.name,
                        converted_for(uniform, carrier, static_cast<int>(param.defaults.size()))));
        return added;
    }

    void leave_unset(const InterfaceVariable& variable, std::string_view reason) {
        interface_.make_global(variable);
        if (!interface_.uses(variable.name)) return;
        note_at(sketch_, interface_.line_of(variable).origin,
                format_text("'{}' {}: {}", variable.written_name(),
                            variable.value < variable.end ? "keeps its initializer" : "stays zero",
                            reason));
    }

    Sketch& sketch_;
    ShaderInterface interface_;
};

}  // namespace

void connect_declared_inputs(Sketch& sketch, SourceText& code) {
    InputConnector(sketch, code).connect();
}

}  // namespace runnel
