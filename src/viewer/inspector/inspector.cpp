#include "viewer/inspector/inspector.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "viewer/inspector/plan_graph.hpp"
#include "viewer/panels/time_bar.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

constexpr std::array side_names{"left", "right"};

}  // namespace

Inspector::Inspector(ViewerContext& context, Player& player)
    : context_(context),
      player_(player),
      canvases_{Canvas(context, player), Canvas(context, player)} {
    for (const std::string& name : inspected_fields(player.sketch())) {
        if (name == player.sketch().view.field) continue;
        show_for_inspection(canvases_[1].view, player.simulation(), name);
        break;
    }
}

void Inspector::follow_rebuild() {
    starts_ = player_.starts();
    const std::vector<std::string> fields = inspected_fields(player_.sketch());
    for (Canvas& canvas : canvases_) {
        const ViewState before = canvas.view;
        const bool is_there = std::ranges::count(fields, before.field.name) > 0;
        ViewState& view = canvas.view = ViewState(player_.simulation());
        show_for_inspection(view, player_.simulation(),
                            is_there ? before.field.name : player_.sketch().view.field);
        if (!is_there || view.field.type.glsl != before.field.type.glsl ||
            !before.settings.component)
            continue;
        view.settings.component = before.settings.component;
        view.settings.colormap = before.settings.colormap;
    }
}

void Inspector::draw(Box box, const Monitor& monitor) {
    if (starts_ != player_.starts()) follow_rebuild();
    panel("thumbnails", box.cut_left(scaled(228)), [&] {
        const std::array shown{canvases_[0].view.field.name, canvases_[1].view.field.name};
        if (const auto pick = thumbnails_.draw(context_, player_, shown))
            show_for_inspection(canvases_.at(pick->side).view, player_.simulation(), pick->field);
    });
    Box below = box.cut_bottom(std::min(scaled(208), std::round(0.4F * box.height())));
    panel("distribution", below.cut_right(std::min(scaled(320), std::round(0.36F * below.width()))),
          [&] { histogram_.draw(context_, player_, canvases_[0].view); });
    panel("plan", below, [&] { draw_plan_graph(context_, player_, monitor); });
    bar_panel("time", box.cut_bottom(scaled(time_bar_height)),
              [&] { draw_time_bar(context_, player_); });
    if (!shows_texels_) {
        const Box left = box.cut_left(std::round(box.width() / 2));
        draw_side(left, 0);
        return draw_side(box, 1);
    }
    draw_side(box.cut_top(scaled(34)), 0);
    panel("texels", box, [&] { texels_.draw(context_, player_, canvases_[0].view.field.name); });
}

void Inspector::draw_side(Box box, size_t side) {
    Canvas& canvas = canvases_.at(side);
    ViewState& view = canvas.view;
    const std::string name = side_names.at(side);
    bar_panel((name + " bar").c_str(), box.cut_top(scaled(34)), [&] {
        if (side == 0) draw_tabs();
        const std::vector<std::string> fields = inspected_fields(player_.sketch());
        const bool is_flat = !shows_texels_ && !view.orbits();
        const bool has_parts =
            !shows_texels_ && !view.particles && as_real_parts(view.field.type).components > 1;
        const bool has_slices = is_flat && view.field.shape.size() == 3;
        const float width =
            std::min(scaled(130), shared_width(1 + (has_parts ? 1 : 0) + (has_slices ? 1 : 0)));
        ImGui::SetNextItemWidth(width);
        const auto picked = combo(name + " field", fields, view.field.name);
        if (has_parts) {
            ImGui::SameLine();
            ImGui::SetNextItemWidth(width);
            draw_component(view, name + " component");
        }
        if (has_slices) {
            ImGui::SameLine();
            ImGui::SetNextItemWidth(width);
            int64_t slice = view.settings.slice.value_or(0);
            if (slider(name + " slice", slice, 0, view.size[2] - 1, {.format = "z = %.0f"}))
                view.settings.slice = slice;
        }
        if (picked) show_for_inspection(view, player_.simulation(), fields[*picked]);
    });
    note_status("inspector/" + name, view.field.name);
    if (!shows_texels_) panel((name + " canvas").c_str(), box, [&] { canvas.draw(); });
}

void Inspector::draw_tabs() {
    if (button("Pictures", "Two fields side by side", 0, !shows_texels_)) shows_texels_ = false;
    ImGui::SameLine(0, scaled(4));
    if (button("Texels", "How the field is packed, and what one fragment reads and writes", 0,
               shows_texels_))
        shows_texels_ = true;
    ImGui::SameLine(0, scaled(16));
}

void Inspector::draw_component(ViewState& view, const std::string& id) {
    const CellType& type = view.field.type;
    std::vector<std::string> parts;
    // An array has no whole to show, so its choices start with an item.
    const int first = type.is_array ? 0 : -1;
    if (!type.is_array) parts.emplace_back(view.shows_rgb() ? "color" : "whole");
    for (int part = 0; part < as_real_parts(type).components; ++part) {
        parts.push_back(type.is_array            ? format_text("[{}]", part)
                        : is_complex(type.dtype) ? (part == 0 ? "real" : "imaginary")
                                                 : std::string(1, "xyzw"[part]));
    }
    const auto picked = combo(id, parts, parts.at(view.settings.component.value_or(-1) - first));
    if (!picked) return;
    show_for_inspection(view, player_.simulation(), std::string(view.field.name));
    if (static_cast<int>(*picked) + first < 0) return;
    view.settings.component = static_cast<int>(*picked) + first;
    view.settings.color_function = view.has_sketch_range = false;
    view.settings.range.reset();
    if (view.settings.colormap == rgb_colors) view.settings.colormap = ViewSettings{}.colormap;
}

std::string Inspector::probe() const {
    return shows_texels_ ? "" : canvases_[0].probe() + canvases_[1].probe();
}

}  // namespace runnel::viewer
