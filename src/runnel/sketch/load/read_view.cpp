#include "runnel/sketch/load/read_view.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/model/colormaps.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {
namespace {

void read_view_subject(const TomlValue& subject, ViewSpec& view, const Sketch& sketch) {
    const FieldSpec& field = field_named_by(subject, sketch);
    if (field.type.is_array) {
        subject.reject("an array cannot be drawn; let a [[measure]] pass sum it up in a field");
    }
    view.field = field.name;
    view.particles = subject.name == "particles";
    if (view.particles && (field.shape.size() != 1 || field.type.glsl.find("vec") > 1 ||
                           is_integer(field.type.dtype))) {
        subject.reject("particles are a field of vec2, vec3 or vec4 with one axis");
    }
}

std::array<Formula, 2> read_range(const TomlValue& range, const Sketch& sketch) {
    if (range.list().size() != 2) range.reject("a range is [low, high]");
    const std::vector<std::string> params = visible_param_names(sketch);
    return {range.list()[0].formula(params), range.list()[1].formula(params)};
}

BallSpec read_balls(const TomlValue& entry, const Sketch& sketch) {
    entry.allow_only({"radius", "color", "range"});
    const FieldSpec& color = field_named_by(entry.at("color"), sketch);
    if (color.shape.size() != 1 || color.type.is_array) {
        entry.at("color").reject("balls are coloured by a number or a vector for each particle");
    }
    return {entry.at("radius").formula(visible_param_names(sketch)), color.name,
            read_range(entry.at("range"), sketch)};
}

void read_view_keys(const TomlValue& entry, ViewSpec& view, const Sketch& sketch) {
    entry.allow_only(
        {"field", "particles", "volume", "colormap", "range", "steps_per_frame", "balls"});
    if (entry.find("field") != nullptr || entry.find("particles") != nullptr) {
        read_view_subject(*entry.exactly_one_of({"field", "particles"}).first, view, sketch);
    }
    if (const auto* volume = entry.find("volume")) {
        view.volume = volume->flag();
        if (view.volume && find_named(sketch.fields, view.field)->shape.size() != 3) {
            volume->reject("a volume is a field of three axes");
        }
    }
    if (const auto* pace = entry.find("steps_per_frame")) {
        view.steps_per_frame = static_cast<int>(std::max<int64_t>(
            1, evaluate_count(pace->number(), {}, max_steps_per_frame, pace->origin, pace->name)));
    }
    if (const auto* colormap = entry.find("colormap")) {
        colormap->choice(concatenated(colormap_names(), {std::string(rgb_colors)}));
        view.colormap = colormap->text();
        const int components = find_named(sketch.fields, view.field)->type.components;
        if (view.colormap == rgb_colors && (view.particles || view.volume || components < 3)) {
            colormap->reject("rgb draws a vec3 or vec4 field, and not as particles or a volume");
        }
    }
    if (const auto* range = entry.find("range")) view.range = read_range(*range, sketch);
    if (const auto* balls = entry.find("balls")) {
        if (!view.particles) balls->reject("balls go with particles");
        view.balls = read_balls(*balls, sketch);
    }
}

}  // namespace

ViewSpec read_view(const TomlValue* table, const Sketch& sketch) {
    const auto drawable =
        std::ranges::find_if(sketch.fields, [](const auto& field) { return !field.type.is_array; });
    ViewSpec view;
    view.field = (drawable != sketch.fields.end() ? *drawable : sketch.fields[0]).name;
    if (table != nullptr) read_view_keys(*table, view, sketch);
    return view;
}

}  // namespace runnel
