#include "viewer/canvas/legend.hpp"

#include "runnel/core/named.hpp"
#include "viewer/ui/shown_picture.hpp"

namespace runnel::viewer {
namespace {

bool has_marker_bar(const ViewState& view, const ViewSpec& spec) {
    return view.shows_markers() && spec.markers && spec.markers->color;
}

void draw_bar_title(Box& box, const std::string& title) {
    draw_text(box.cut_top(scaled(30)).low, {0, 0}, title, color::text);
}

void draw_field_bar(Box box, const ViewState& view, const ViewSpec& spec, const ValueRange& range) {
    draw_bar_title(box, view.particles && spec.balls ? spec.balls->color : view.label());
    if (view.particles && !spec.balls) {
        const Box strip = draw_color_strip(box, view.settings.colormap);
        draw_text({strip.high.x + scaled(7), strip.low.y}, {0, 0}, "dense");
        draw_text({strip.high.x + scaled(7), strip.high.y}, {0, 1}, "sparse");
        return;
    }
    if (!is_integer(view.field.type.dtype)) {
        const Box patch = box.cut_bottom(scaled(14)).cut_left(scaled(14));
        ImGui::GetWindowDrawList()->AddRectFilled(patch.low, patch.high, not_finite_color);
        draw_text({patch.high.x + scaled(7), patch.middle().y}, {0, 0.5}, "NaN, inf");
        box.cut_bottom(scaled(10));
    }
    box.cut_bottom(scaled(8));
    draw_color_bar(box, view.settings.colormap, range, view.settings.log_scale,
                   is_integer(view.field.type.dtype));
}

/// "speed", "state.z" or "|state.zw|".
std::string title_of(const ParticleValue& value, const Sketch& sketch) {
    const CellType type = as_real_parts(require_named(sketch.fields, value.field, "field").type);
    std::string name = value.field;
    if (value.count < type.components)
        name += "." + std::string("xyzw").substr(value.first, value.count);
    return value.count > 1 ? "|" + name + "|" : name;
}

}  // namespace

bool has_legend(const ViewState& view, const ViewSpec& spec) {
    return view.maps_colors() || has_marker_bar(view, spec);
}

void draw_legend(Box box, const ViewState& view, const Sketch& sketch, const ValueRange& range,
                 const ValueRange& marker_range) {
    const ViewSpec& spec = sketch.view;
    mark("legend", box);
    box = box.inset(scaled(10));
    box.high.x += scaled(10);
    if (spec.markers && spec.markers->color && view.shows_markers()) {
        Box own = view.maps_colors() ? box.cut_bottom(0.42F * box.height()) : box;
        box.cut_bottom(scaled(18));
        draw_bar_title(own, title_of(*spec.markers->color, sketch));
        own.cut_bottom(scaled(8));
        draw_color_bar(own, view.particles ? view.settings.colormap : spec.markers->colormap,
                       marker_range, false);
    }
    if (view.maps_colors()) draw_field_bar(box, view, spec, range);
}

}  // namespace runnel::viewer
