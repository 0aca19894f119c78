#include "runnel/sketch/load/read_view.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/load/read_view_markers.hpp"
#include "runnel/sketch/model/colormaps.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {
namespace {

const FieldSpec& drawable_named_by(const TomlValue& name, const Sketch& sketch) {
    const FieldSpec& field = field_named_by(name, sketch);
    if (field.type.is_array) {
        name.reject("an array cannot be drawn; let a [[measure]] pass sum it up in a field");
    }
    return field;
}

void read_view_subject(const TomlValue& entry, ViewSpec& view, const Sketch& sketch) {
    const TomlValue* particles = entry.find("particles");
    if (particles != nullptr) {
        const FieldSpec& field = drawable_named_by(*particles, sketch);
        if (field.shape.size() != 1 || field.type.glsl.find("vec") > 1 ||
            is_integer(field.type.dtype)) {
            particles->reject("particles are a field of vec2, vec3 or vec4 with one axis");
        }
        view.field = field.name;
        view.particles = true;
    }
    if (const auto* name = entry.find("field")) {
        const FieldSpec& field = drawable_named_by(*name, sketch);
        if (particles != nullptr && field.shape.size() != 2)
            name->reject("particles lie over a field of two axes");
        view.field = field.name;
        view.particles = false;
    }
}

/// Reads a value, or a share of the color map such as "40%".
void read_isosurface(const TomlValue& level, const Sketch& sketch, VolumeSpec& volume) {
    const bool is_share = level.type == TomlValue::Type::text && level.text().ends_with('%');
    volume.style.isosurfaces.push_back({.is_share = is_share});
    if (!is_share) return volume.levels.push_back(level.formula(visible_param_names(sketch)));
    const auto percent = parse_number(trim(level.text().substr(0, level.text().size() - 1)));
    if (!percent || !(*percent >= 0 && *percent <= 100))
        level.reject("a share of the range is from \"0%\" to \"100%\"");
    volume.levels.emplace_back(*percent / 100);
}

void read_clipping_plane(const TomlValue& entry, const Sketch& sketch, VolumeSpec& volume) {
    entry.allow_only({"normal", "at"});
    const TomlValue& normal = entry.at("normal");
    std::array<double, 3>& direction = volume.style.clip_normal;
    if (normal.list().size() == direction.size())
        std::ranges::transform(normal.list(), direction.begin(), &TomlValue::number);
    if (!std::isnormal(std::hypot(direction[0], direction[1], direction[2])))
        normal.reject("a normal is [x, y, z], and not all 0");
    if (const auto* at = entry.find("at"))
        volume.clip_at = at->formula(visible_param_names(sketch));
}

VolumeSpec read_volume_table(const TomlValue& entry, const Sketch& sketch) {
    entry.allow_only({"lit", "box", "opacity", "isosurface", "clip"});
    const auto unless_off = [&](std::string_view key) {
        return entry.find(key) == nullptr || entry.at(key).flag();
    };
    VolumeSpec volume{.style = {.lit = unless_off("lit"), .box = unless_off("box")}};
    if (const auto* levels = entry.find("isosurface")) {
        const bool is_list = levels->type == TomlValue::Type::list;
        for (const TomlValue& level : is_list ? levels->list() : std::vector{*levels})
            read_isosurface(level, sketch, volume);
        if (volume.levels.size() > max_isosurfaces)
            levels->reject(format_text("a volume has at most {} isosurfaces", max_isosurfaces));
        if (!volume.levels.empty()) volume.opacity = Formula{0};
    }
    if (const auto* opacity = entry.find("opacity"))
        volume.opacity = opacity->formula(visible_param_names(sketch));
    if (const auto* clip = entry.find("clip")) read_clipping_plane(*clip, sketch, volume);
    return volume;
}

void read_view_curve(const TomlValue& entry, const FieldSpec& field, const Sketch& sketch,
                     ViewSpec& view) {
    const bool is_list = entry.type == TomlValue::Type::list;
    view.curve = is_list || entry.flag();
    if (field.shape.size() != 1 || view.particles) entry.reject("a curve is a field of one axis");
    if (!is_list) return;
    for (const TomlValue& name : entry.list()) {
        const FieldSpec& other = drawable_named_by(name, sketch);
        if (other.shape.size() != 1) name.reject("a curve is a field of one axis");
        if (other.name != field.name && std::ranges::count(view.other_curves, other.name) == 0)
            view.other_curves.push_back(other.name);
    }
}

void read_view_extent(const TomlValue& entry, const FieldSpec& field, const Sketch& sketch,
                      ViewSpec& view) {
    const bool has_curve = field.shape.size() == 1 && !view.particles;
    if (!has_curve && (!view.markers || view.particles))
        entry.reject("an extent is for a curve, or for a field with particles over it");
    entry.allow_only(has_curve ? std::vector<std::string>{"x"}
                               : std::vector<std::string>{"x", "y"});
    for (const TomlValue& ends : entry.table())
        view.extent.at(axis_names.find(ends.name)) = read_view_range(ends, sketch);
}

void read_view_colors(const TomlValue& entry, const FieldSpec& field, const Sketch& sketch,
                      ViewSpec& view) {
    if (const auto* colormap = entry.find("colormap")) {
        colormap->choice(concatenated(colormap_names(), {std::string(rgb_colors)}));
        view.colormap = colormap->text();
        if (view.colormap == rgb_colors &&
            (view.particles || view.volume || field.type.components < 3)) {
            colormap->reject("rgb draws a vec3 or vec4 field, and not as particles or a volume");
        }
    }
    if (const auto* range = entry.find("range")) {
        view.auto_range = range->type == TomlValue::Type::text && range->text() == "auto";
        if (!view.auto_range) view.range = read_view_range(*range, sketch);
    }
    if (const auto* color = entry.find("color");
        color != nullptr && (field.shape.size() == 1 || view.volume)) {
        color->reject("a colour function draws a field of two axes, or a slice of three");
    }
}

void read_view_keys(const TomlValue& entry, ViewSpec& view, const Sketch& sketch) {
    entry.allow_only({"field", "particles", "volume", "colormap", "range", "steps_per_frame",
                      "balls", "markers", "extent", "color", "curve"});
    read_view_subject(entry, view, sketch);
    const TomlValue* curve = entry.find("curve");
    if (curve != nullptr && curve->type == TomlValue::Type::list && !curve->list().empty() &&
        entry.find("field") == nullptr && !view.particles) {
        view.field = drawable_named_by(curve->list().front(), sketch).name;
    }
    const FieldSpec& field = require_named(sketch.fields, view.field, "field");
    if (curve != nullptr) read_view_curve(*curve, field, sketch, view);
    if (const auto* volume = entry.find("volume")) {
        if (volume->type == TomlValue::Type::table)
            view.volume_table = read_volume_table(*volume, sketch);
        view.volume = view.volume_table || volume->flag();
        if (view.volume && field.shape.size() != 3)
            volume->reject("a volume is a field of three axes");
    }
    if (const auto* pace = entry.find("steps_per_frame")) {
        view.steps_per_frame = static_cast<int>(std::max<int64_t>(
            1, evaluate_count(pace->number(), {}, max_steps_per_frame, pace->origin, pace->name)));
    }
    read_view_colors(entry, field, sketch, view);
    read_particle_looks(entry, sketch, view);
    if (const auto* extent = entry.find("extent")) read_view_extent(*extent, field, sketch, view);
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
