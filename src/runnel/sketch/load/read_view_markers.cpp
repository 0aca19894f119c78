#include "runnel/sketch/load/read_view_markers.hpp"

#include <algorithm>

#include "runnel/sketch/load/read_field.hpp"
#include "runnel/sketch/model/colormaps.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {
namespace {

BallSpec read_balls(const TomlValue& entry, const Sketch& sketch) {
    entry.allow_only({"radius", "color", "range"});
    const FieldSpec& color = field_named_by(entry.at("color"), sketch);
    if (color.shape.size() != 1 || color.type.is_array) {
        entry.at("color").reject("balls are coloured by a number or a vector for each particle");
    }
    return {entry.at("radius").formula(visible_param_names(sketch)), color.name,
            read_view_range(entry.at("range"), sketch)};
}

/// Reads "velocity", or "state.zw".
ParticleValue read_particle_value(const TomlValue& entry, const Sketch& sketch,
                                  const std::string& positions) {
    const size_t dot = entry.text().find('.');
    TomlValue name = entry;
    name.text_value = entry.text().substr(0, dot);
    const FieldSpec& field = field_named_by(name, sketch);
    if (field.shape.size() != 1 || field.type.is_array ||
        population_of(sketch, field.name) != population_of(sketch, positions)) {
        entry.reject(
            format_text("the markers' {} needs a number or a vector for each particle of '{}'",
                        entry.name, positions));
    }
    const int components = as_real_parts(field.type).components;
    if (dot == std::string::npos) return {field.name, 0, components};
    const std::string letters = entry.text().substr(dot + 1);
    const std::string known("xyzw", components);
    const size_t first = known.find(letters);
    if (letters.empty() || first == std::string::npos) {
        entry.reject(format_text("after '{}.' come consecutive letters of '{}', not '{}'",
                                 field.name, known, letters));
    }
    return {field.name, static_cast<int>(first), static_cast<int>(letters.size())};
}

void read_marker_color(const TomlValue& entry, const Sketch& sketch, MarkerSpec& markers) {
    const TomlValue* color = entry.find("color");
    if (color != nullptr && color->text().starts_with('#')) {
        const auto channels = parse_hex_color(color->text());
        if (!channels || channels->size() != 3) color->reject("a colour is like \"#ff8800\"");
        std::ranges::copy(*channels, markers.plain_color.begin());
    } else if (color != nullptr) {
        markers.color = read_particle_value(*color, sketch, markers.positions);
    }
    for (const char* key : {"colormap", "range"}) {
        if (entry.find(key) != nullptr && !markers.color)
            entry.at(key).reject(format_text("the markers' {} goes with color = \"FIELD\"", key));
    }
    if (const auto* colormap = entry.find("colormap")) {
        colormap->choice(colormap_names());
        markers.colormap = colormap->text();
    }
    if (const auto* range = entry.find("range")) markers.range = read_view_range(*range, sketch);
}

void read_markers(const TomlValue& entry, const Sketch& sketch, MarkerSpec& markers) {
    entry.allow_only({"shape", "radius", "size", "heading", "color", "colormap", "range"});
    if (const auto* radius = entry.find("radius"))
        markers.radius = radius->formula(visible_param_names(sketch));
    if (const auto* size = entry.find("size"))
        markers.size = read_particle_value(*size, sketch, markers.positions);
    if (const auto* heading = entry.find("heading")) {
        markers.heading = read_particle_value(*heading, sketch, markers.positions);
        markers.kind = MarkerSpec::Kind::dart;
    }
    if (const auto* shape = entry.find("shape")) {
        markers.kind = static_cast<MarkerSpec::Kind>(shape->choice({"disc", "ball", "dart"}));
        if ((markers.kind == MarkerSpec::Kind::dart) != markers.heading.has_value())
            shape->reject("a dart needs a heading, and no other shape has one");
    }
    read_marker_color(entry, sketch, markers);
}

}  // namespace

std::array<Formula, 2> read_view_range(const TomlValue& range, const Sketch& sketch) {
    if (range.list().size() != 2) range.reject("a range is [low, high]");
    const std::vector<std::string> params = visible_param_names(sketch);
    return {range.list()[0].formula(params), range.list()[1].formula(params)};
}

void read_particle_looks(const TomlValue& table, const Sketch& sketch, ViewSpec& view) {
    const TomlValue* particles = table.find("particles");
    const TomlValue* markers = table.find("markers");
    if (const auto* balls = table.find("balls")) {
        if (particles == nullptr) balls->reject("balls go with particles");
        if (!view.particles || markers != nullptr)
            balls->reject("with markers or over a field, use markers = { shape = \"ball\" }");
        view.balls = read_balls(*balls, sketch);
    }
    if (particles == nullptr && markers != nullptr) markers->reject("markers go with particles");
    if (particles == nullptr || (view.particles && markers == nullptr)) return;
    // Markers in the colors of the field beneath them would be hard to see.
    const std::string contrasting = view.colormap == "inferno" ? "viridis" : "inferno";
    view.markers = MarkerSpec{.positions = particles->text(),
                              .colormap = view.particles ? view.colormap : contrasting};
    if (markers != nullptr) read_markers(*markers, sketch, *view.markers);
    if (view.particles) view.colormap = view.markers->colormap;
}

}  // namespace runnel
