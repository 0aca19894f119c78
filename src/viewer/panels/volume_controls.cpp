#include "viewer/panels/volume_controls.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/format.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

void draw_fog_controls(ViewSettings& settings) {
    VolumeStyle& style = settings.volume_style;
    begin_row("Draw");
    const float second_column = ImGui::GetCursorPosX() + scaled(68);
    bool has_fog = settings.opacity > 0;
    if (checkbox("Fog", "Higher values absorb more light", has_fog))
        settings.opacity = has_fog ? ViewSettings{}.opacity : 0;
    ImGui::SameLine(second_column);
    bool has_surface = !style.isosurfaces.empty();
    if (checkbox("Surface", "Where the field has one value", has_surface)) {
        style.isosurfaces.assign(has_surface ? 1 : 0,
                                 {settings.colormap == "coolwarm" ? 0.75 : 0.5});
        // Fog would hide a new surface, and without either there would be nothing to see.
        settings.opacity = has_surface ? 0 : has_fog ? settings.opacity : ViewSettings{}.opacity;
    }
    begin_row("");
    checkbox("Lit", "Shade the fog by its gradient", style.lit);
    ImGui::SameLine(second_column);
    checkbox("Box", "Draw the edges of the grid", style.box);
    if (settings.opacity <= 0) return;
    begin_row("Opacity");
    slider("opacity", settings.opacity, 1, 1000, {.log = true, .format = "%.3g"});
}

void draw_level_slider(Isosurface& surface, size_t index, const ValueRange& range, bool log_scale) {
    const auto [low, high] = std::minmax(range[0], range[1]);
    const std::string id = format_text("level{}", index);
    if (surface.is_share) {
        begin_row("Level", "As a share of the range");
        const double value = log_scale ? range[0] * std::pow(range[1] / range[0], surface.level)
                                       : std::lerp(range[0], range[1], surface.level);
        const std::string format = format_text("%.0f%% = {:.4g}", value);
        double percent = 100 * surface.level;
        if (slider(id, percent, 0.0, 100.0, {.format = format.c_str()}))
            surface.level = percent / 100;
        return;
    }
    begin_row("Level");
    slider(id, surface.level, low, high, {.log = log_scale, .format = "%.4g"});
}

void draw_clip_controls(VolumeStyle& style) {
    const std::vector<std::string> sides{"nothing", "low x", "high x", "low y",
                                         "high y",  "low z", "high z"};
    const auto normal_of = [](size_t side) {
        Point normal{};
        if (side > 0) normal.at((side - 1) / 2) = side % 2 == 0 ? 1 : -1;
        return normal;
    };
    std::string current = "at a slant";
    for (size_t side = 0; side < sides.size(); ++side) {
        if (normal_of(side) == style.clip_normal) current = sides[side];
    }
    begin_row("Cut away", "A plane hides one side of the volume");
    if (const auto picked = combo("clip", sides, current)) style.clip_normal = normal_of(*picked);
    if (style.clip_normal == Point{}) return;
    begin_row("Keep", "The share of the depth that is left");
    slider("clip_at", style.clip_at, 0.0, 1.0, {.format = "%.2f"});
}

}  // namespace

void draw_volume_controls(ViewState& view, const ValueRange& range) {
    ViewSettings& settings = view.settings;
    draw_fog_controls(settings);
    std::vector<Isosurface>& surfaces = settings.volume_style.isosurfaces;
    for (size_t index = 0; index < surfaces.size(); ++index)
        draw_level_slider(surfaces[index], index, range, settings.log_scale && range[0] > 0);
    draw_clip_controls(settings.volume_style);
}

}  // namespace runnel::viewer
