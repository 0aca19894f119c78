#include "viewer/canvas/canvas.hpp"

#include <cmath>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/view.hpp"
#include "runnel/render/view_numbers.hpp"
#include "viewer/canvas/legend.hpp"

namespace runnel::viewer {
namespace {

constexpr double zoom_per_notch = 1.25;
/// To stay smooth, a software renderer draws particles and volumes with no more detail than this.
constexpr float software_particle_pixels = 150'000;
constexpr float software_volume_pixels = 60'000;
constexpr int software_volume_side = 48;

int pixels_for(float length) {
    return std::clamp(
        static_cast<int>(std::lround(length * ImGui::GetIO().DisplayFramebufferScale.x)), 1,
        largest_picture_side);
}

/// A ring, or on a curve a band, since only x matters there.
void draw_brush(ImVec2 mouse, float radius, bool is_band) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    if (is_band) {
        return drawing.AddRectFilled({mouse.x - radius, drawing.GetClipRectMin().y},
                                     {mouse.x + radius, drawing.GetClipRectMax().y},
                                     IM_COL32(226, 229, 236, 14));
    }
    drawing.AddCircle(mouse, radius + 1, color::shade, 48);
    drawing.AddCircle(mouse, radius, color::text, 48);
}

}  // namespace

GridArray Canvas::values() {
    return view.cells(player_.simulation());
}

void Canvas::fit() {
    flat_.fit();
    orbit_.fit();
}

std::array<int64_t, 2> Canvas::moment() const {
    return {player_.starts(), player_.simulation().step_index()};
}

void Canvas::show_failure(const CheckFailure& failure) {
    leave_failure();
    const FieldSpec* failed = find_named(player_.sketch().fields, failure.field);
    if (failed == nullptr) return;
    ViewState close = view;
    if (view.field.name != failure.field && !failed->type.is_array && !failed->is_scratch)
        close.show(player_.simulation(), failure.field);
    const CellIndex cell{failure.cell[0], failure.cell[1], failure.cell[2]};
    for (size_t axis = 0; axis < cell.size(); ++axis) {
        if (cell[axis] < 0 || cell[axis] >= close.size[axis]) return;
    }
    if (close.particles) close.has_sketch_range = false;
    if (close.particles) close.settings.range.reset();
    close.particles = close.settings.volume = false;
    // The cells' values show only in the plain picture.
    close.settings.curve = close.settings.markers = close.settings.color_function = false;
    close.settings.slice = cell.at(close.settings.slice_axis);
    failure_ = Failure{cell, moment(), std::exchange(view, close), flat_};
}

void Canvas::leave_failure() {
    if (!failure_) return;
    view = failure_->view_before;
    flat_ = failure_->flat_before;
    failure_.reset();
}

void Canvas::draw() {
    if (failure_ && failure_->moment != moment()) leave_failure();
    const ImVec2 corner = ImGui::GetWindowPos();
    Box area{{corner.x + 1, corner.y + 1},
             {corner.x + ImGui::GetWindowWidth(), corner.y + ImGui::GetWindowHeight()}};
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    drawing.PushClipRect(area.low, area.high);
    const bool shows_legend = has_legend(view, player_.sketch().view);
    const Box legend = area.cut_right(shows_legend ? scaled(92) : 0);
    drawing.AddRectFilled(area.low, area.high, margin_color);
    drawing.PushClipRect(area.low, area.high);
    ImGui::SetCursorScreenPos(area.low);
    // The button ends short of the panel's padding; otherwise the panel would scroll.
    ImGui::InvisibleButton("canvas",
                           {std::max(1.0F, area.width()),
                            std::max(1.0F, area.height() - ImGui::GetStyle().WindowPadding.y)},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    mark("canvas", area);
    hovered_ = ImGui::IsItemHovered();
    const bool held = ImGui::IsItemActive();
    probe_.clear();
    if (!context_.attempt([&] { draw_contents(area, hovered_, held); })) player_.playing = false;
    drawing.PopClipRect();
    if (shows_legend) draw_legend(legend, view, player_.sketch(), range_, marker_range_);
    drawing.PopClipRect();
}

void Canvas::draw_contents(const Box& area, bool hovered, bool held) {
    Device& device = context_.device;
    view.follow(player_.simulation());
    if (view.orbits()) {
        orbit_.lay_out(device, area, view, values().values,
                       !drawn_ || drawn_->version != player_.version());
    } else {
        flat_.lay_out(view.shows_curve() ? curves_.plot_area(area, view) : area, view);
        if (failure_ && !std::exchange(failure_->closed_in, true))
            flat_.close_in_on(failure_->cell);
    }
    navigate(hovered, held);
    if (view.orbits()) {
        draw_orbit(area);
    } else if (view.shows_curve()) {
        draw_curves(area, hovered);
    } else {
        draw_flat(area, hovered);
    }
    player_.sketch().controls.mouse_params.empty() ? paint(hovered, held)
                                                   : point_at_shadertoy(held);
    if (player_.sketch().controls.takes_pointer()) point(hovered, held);
}

void Canvas::draw_orbit(const Box& area) {
    ViewSettings settings = view.settings;
    float shrink = 1;
    if (context_.device.engine().capabilities().software && !view.shows_markers()) {
        const auto pixels =
            static_cast<float>(pixels_for(area.width()) * pixels_for(area.height()));
        const float affordable = view.particles ? software_particle_pixels : software_volume_pixels;
        shrink = std::min(1.0F, std::sqrt(affordable / pixels));
        settings.volume_side = software_volume_side;
    }
    // Enlarging the picture would blur a box that is drawn into it.
    const bool overlays_box = shrink < 1 && settings.volume && settings.volume_style.box;
    if (overlays_box) settings.volume_style.box = false;
    settings.width = pixels_for(area.width() * shrink);
    settings.height = pixels_for(area.height() * shrink);
    settings.camera = orbit_.camera();
    render(settings);
    picture_.draw(area);
    if (overlays_box) orbit_.draw_box(view);
    orbit_.draw_compass();
}

void Canvas::draw_flat(const Box& area, bool hovered) {
    Device& device = context_.device;
    const std::optional<CellRegion> region = flat_.visible();
    if (!region) {
        const bool empty = element_count(player_.simulation().shape_of(view.field.name)) == 0;
        return draw_text(
            area.middle(), {0.5, 0.5},
            empty ? "This field has no cells" : "The field is out of view: F brings it back");
    }
    const Box box = flat_.box_of(*region);
    ViewSettings settings = view.settings;
    settings.region = region;
    settings.curve = false;
    settings.width = pixels_for(box.width());
    settings.height = pixels_for(box.height());
    const bool is_only_cells = !view.shows_markers() && !view.shows_color_function();
    if (is_only_cells) {
        // Render at most one pixel a cell; drawing the texture enlarges it.
        settings.width = static_cast<int>(std::min<int64_t>(region->count[0], settings.width));
        settings.height = static_cast<int>(std::min<int64_t>(region->count[1], settings.height));
    }
    render(settings);
    picture_.draw(box);
    mark("picture", box);
    if (view.arrows && is_only_cells && !view.shows_rgb() && !is_complex(view.field.type.dtype))
        flat_.draw_arrows(device, values());
    if (is_only_cells) flat_.draw_values(device, values(), settings.component);
    if (failure_) flat_.draw_frame_around(failure_->cell, color::error);
    if (hovered) probe_ = flat_.probe(device, values(), view.field.name, ImGui::GetMousePos());
}

void Canvas::draw_curves(const Box& area, bool hovered) {
    curves_.update(context_.device, player_.simulation(), player_.version(), view, flat_);
    range_ = curves_.range();
    drawn_.reset();
    curves_.draw(area, view, flat_);
    if (const auto region = flat_.visible()) mark("picture", flat_.box_of(*region));
    if (!hovered) return;
    probe_ = curves_.point_at(context_.device, player_.simulation(), area, view, flat_,
                              ImGui::GetMousePos());
}

void Canvas::navigate(bool hovered, bool held) {
    const ImGuiIO& io = ImGui::GetIO();
    if (hovered && io.MouseWheel != 0) {
        const double factor = std::pow(zoom_per_notch, io.MouseWheel);
        view.orbits() ? orbit_.zoom(factor) : flat_.zoom(factor, io.MousePos);
    }
    const bool paints = view.paints && view.paintable && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (takes_drag(player_.sketch().controls)) return;
    // The movement that led up to a press is no part of the drag.
    if (!held || paints || ImGui::IsItemActivated() ||
        (io.MouseDelta.x == 0 && io.MouseDelta.y == 0))
        return;
    if (!view.orbits()) return flat_.pan(io.MouseDelta);
    io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Middle) ? orbit_.pan(io.MouseDelta)
                                                               : orbit_.turn(io.MouseDelta);
}

std::pair<Point, double> Canvas::brush_point_at(ImVec2 position) const {
    if (view.orbits()) return {orbit_.point_at(position), orbit_.scale()};
    Point point = flat_.point_at(position);
    double unit = flat_.cell_width();
    for (int axis = 0; axis < 2 && view.paints_markers; ++axis) {
        const auto [low, high] = extent_of(player_.sketch(), player_.simulation().params(),
                                           view.field, axis, view.size.at(axis));
        const double cell = (high - low) / static_cast<double>(view.size.at(axis));
        point.at(axis) = low + (point.at(axis) + 0.5) * cell;
        unit /= std::sqrt(std::abs(cell));
    }
    return {point, unit};
}

void Canvas::paint(bool hovered, bool held) {
    const std::optional<Point> from = std::exchange(last_painted_, std::nullopt);
    if (!view.paints || !view.paintable || !(hovered || held)) return;
    const ImVec2 mouse = ImGui::GetMousePos();
    auto [to, unit] = brush_point_at(mouse);
    const auto radius = static_cast<float>(view.brush_radius * unit);
    draw_brush(mouse, radius, view.shows_curve());
    if (!held || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;

    // Snap a brush smaller than a cell to the cell's center, or it could miss every cell.
    if (!view.particles && !view.paints_markers && view.brush_radius < 1) {
        for (double& coordinate : to) coordinate = std::round(coordinate);
    }
    const Stroke stroke{from.value_or(to), to,
                        view.brush_radius, view.particles ? orbit_.camera().axes()[2] : Point{},
                        view.brush_value,  ImGui::GetIO().KeyShift};
    last_painted_ = to;
    context_.later([&player = player_, stroke] { player.paint(stroke); });
}

void Canvas::point(bool hovered, bool held) {
    const ImVec2 mouse = ImGui::GetMousePos();
    const Point place = view.orbits() ? orbit_.point_at(mouse) : flat_.point_at(mouse);
    const std::pair seen{read_pointer(player_.simulation(), view, place, hovered, held),
                         player_.starts()};
    if (std::exchange(last_pointer_, seen) == seen) return;
    context_.later([&player = player_, pointer = seen.first] { player.point(pointer); });
}

void Canvas::point_at_shadertoy(bool held) {
    const bool down =
        view.paints && view.paintable && held && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const auto at = down ? std::optional(flat_.point_at(ImGui::GetMousePos())) : std::nullopt;
    if (std::exchange(last_painted_, at) == at) return;
    context_.later([&player = player_, at] { player.point_at_shadertoy(at); });
}

Picture Canvas::draw_picture(const ViewSettings& settings) {
    // Positions are shown as plain numbers where a check on them has failed.
    const bool is_positions =
        view.field.name == player_.sketch().view.field && player_.sketch().view.particles;
    if (view.particles || !is_positions)
        return draw_named_field(context_.device, player_.simulation(), view.field.name, settings);
    const GridArray field = values();
    return draw_field(context_.device, field.values, field.components, settings);
}

void Canvas::render(const ViewSettings& settings) {
    const Drawn wanted{player_.version(), view.field.name, settings};
    if (std::exchange(drawn_, wanted) == wanted) return;
    const Picture picture = draw_picture(settings);
    picture_.set(context_.device, picture.pixels, view.orbits());
    range_ = picture.range;
    marker_range_ = picture.marker_range;
}

Picture Canvas::snapshot() {
    ViewSettings settings = view.settings;
    if (view.orbits()) {
        settings.width = settings.height = ViewSettings{}.width;
        settings.camera = orbit_.camera();
    } else {
        const auto [across, down] = slice_axes(settings.slice_axis);
        const bool is_strip = view.field.shape.size() == 1;
        fit_size_to_grid(
            settings,
            is_strip ? Shape{view.size[0]} : Shape{view.size.at(down), view.size.at(across)},
            player_.sketch().view.cells_are_pixels);
    }
    return draw_picture(settings);
}

std::string Canvas::mouse_help() const {
    const char* moves = view.orbits() ? "turn" : "pan";
    if (!player_.sketch().controls.mouse_params.empty() && view.paints && view.paintable) {
        return format_text("Drag to set iMouse. Right-drag to pan, and scroll to zoom.{}",
                           !player_.sketch().controls.keyboard_field.empty()
                               ? " Keys go to the shader while the mouse is on it."
                               : "");
    }
    if (std::string help = controls_help(player_.sketch().controls); !help.empty()) return help;
    if (view.paints && view.paintable) {
        return format_text(
            "Drag to paint, with Shift to erase. Right-drag to {}, and scroll to zoom.", moves);
    }
    return format_text("Drag to {}{}, and scroll to zoom.", moves,
                       view.orbits() ? ", with Shift to pan" : "");
}

}  // namespace runnel::viewer
