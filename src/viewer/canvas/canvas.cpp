#include "viewer/canvas/canvas.hpp"

#include <cmath>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/field_picture.hpp"
#include "runnel/render/view.hpp"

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

}  // namespace

GridArray Canvas::values() {
    SketchRun& simulation = player_.simulation();
    return {simulation.field(view.field.name).reshaped(simulation.shape_of(view.field.name)),
            view.field.type.components};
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
    const Box legend = area.cut_right(view.shows_rgb() ? 0 : scaled(92));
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
    if (!view.shows_rgb()) draw_legend(legend);
    drawing.PopClipRect();
}

void Canvas::draw_contents(const Box& area, bool hovered, bool held) {
    Device& device = context_.device;
    view.follow(player_.simulation());
    if (view.orbits()) {
        orbit_.lay_out(device, area, view, values().values,
                       !drawn_ || drawn_->version != player_.version());
    } else {
        flat_.lay_out(area, view);
        if (failure_ && !std::exchange(failure_->closed_in, true))
            flat_.close_in_on(failure_->cell);
    }
    navigate(hovered, held);

    ViewSettings settings = view.settings;
    if (view.orbits()) {
        float shrink = 1;
        if (device.engine().capabilities().software) {
            const auto pixels =
                static_cast<float>(pixels_for(area.width()) * pixels_for(area.height()));
            shrink = std::min(1.0F, std::sqrt((view.particles ? software_particle_pixels
                                                              : software_volume_pixels) /
                                              pixels));
            settings.volume_side = software_volume_side;
        }
        settings.width = pixels_for(area.width() * shrink);
        settings.height = pixels_for(area.height() * shrink);
        settings.camera = orbit_.camera();
        render(settings);
        picture_.draw(area);
        orbit_.draw_guides(view);
    } else if (const std::optional<CellRegion> region = flat_.visible()) {
        // Render at most one pixel a cell; drawing the texture enlarges it.
        const Box box = flat_.box_of(*region);
        settings.width =
            static_cast<int>(std::min<int64_t>(region->count[0], pixels_for(box.width())));
        settings.height =
            static_cast<int>(std::min<int64_t>(region->count[1], pixels_for(box.height())));
        settings.region = region;
        render(settings);
        picture_.draw(box);
        mark("picture", box);
        if (view.arrows && !view.shows_rgb() && !is_complex(view.field.type.dtype))
            flat_.draw_arrows(device, values());
        flat_.draw_values(device, values(), settings.component);
        if (failure_) flat_.draw_frame_around(failure_->cell, color::error);
        if (hovered) probe_ = flat_.probe(device, values(), view.field.name, ImGui::GetMousePos());
    } else {
        const bool empty = element_count(player_.simulation().shape_of(view.field.name)) == 0;
        draw_text(area.middle(), {0.5, 0.5},
                  empty ? "This field has no cells" : "The field is out of view: F brings it back");
    }
    player_.sketch().controls.mouse_params.empty() ? paint(hovered, held)
                                                   : point_at_shadertoy(held);
}

void Canvas::navigate(bool hovered, bool held) {
    const ImGuiIO& io = ImGui::GetIO();
    if (hovered && io.MouseWheel != 0) {
        const double factor = std::pow(zoom_per_notch, io.MouseWheel);
        view.orbits() ? orbit_.zoom(factor) : flat_.zoom(factor, io.MousePos);
    }
    const bool paints = view.paints && view.paintable && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    // The movement that led up to a press is no part of the drag.
    if (!held || paints || ImGui::IsItemActivated() ||
        (io.MouseDelta.x == 0 && io.MouseDelta.y == 0))
        return;
    if (!view.orbits()) return flat_.pan(io.MouseDelta);
    io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Middle) ? orbit_.pan(io.MouseDelta)
                                                               : orbit_.turn(io.MouseDelta);
}

void Canvas::paint(bool hovered, bool held) {
    const std::optional<Point> from = std::exchange(last_painted_, std::nullopt);
    if (!view.paints || !view.paintable || !(hovered || held)) return;
    const ImVec2 mouse = ImGui::GetMousePos();
    const auto radius = static_cast<float>(view.brush_radius *
                                           (view.orbits() ? orbit_.scale() : flat_.cell_width()));
    ImGui::GetWindowDrawList()->AddCircle(mouse, radius + 1, color::shade, 48);
    ImGui::GetWindowDrawList()->AddCircle(mouse, radius, color::text, 48);
    if (!held || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;

    Point to = view.orbits() ? orbit_.point_at(mouse) : flat_.point_at(mouse);
    // Snap a brush smaller than a cell to the cell's center, or it could miss every cell.
    if (!view.particles && view.brush_radius < 1) {
        for (double& coordinate : to) coordinate = std::round(coordinate);
    }
    const Stroke stroke{from.value_or(to), to,
                        view.brush_radius, view.particles ? orbit_.camera().axes()[2] : Point{},
                        view.brush_value,  ImGui::GetIO().KeyShift};
    last_painted_ = to;
    context_.later([&player = player_, stroke] { player.paint(stroke); });
}

void Canvas::point_at_shadertoy(bool held) {
    const bool down =
        view.paints && view.paintable && held && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const auto at = down ? std::optional(flat_.point_at(ImGui::GetMousePos())) : std::nullopt;
    if (std::exchange(last_painted_, at) == at) return;
    context_.later([&player = player_, at] { player.point_at_shadertoy(at); });
}

Picture Canvas::draw_picture(const ViewSettings& settings) {
    if (view.particles) return draw_view(context_.device, player_.simulation(), settings);
    const GridArray field = values();
    return draw_field(context_.device, field.values, field.components, settings);
}

void Canvas::render(const ViewSettings& settings) {
    const Drawn wanted{player_.version(), view.field.name, settings};
    if (std::exchange(drawn_, wanted) == wanted) return;
    const Picture picture = draw_picture(settings);
    picture_.set(context_.device, picture.pixels, view.orbits());
    range_ = picture.range;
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

void Canvas::draw_legend(Box box) const {
    box = box.inset(scaled(10));
    box.high.x += scaled(10);
    const std::optional<BallSpec>& balls = player_.sketch().view.balls;
    draw_text(box.cut_top(scaled(30)).low, {0, 0},
              view.particles && balls ? balls->color : view.label(), color::text);
    if (view.particles && !balls) {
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
    draw_color_bar(box, view.settings.colormap, range_, view.settings.log_scale,
                   is_integer(view.field.type.dtype));
}

std::string Canvas::mouse_help() const {
    const char* moves = view.orbits() ? "turn" : "pan";
    if (!player_.sketch().controls.mouse_params.empty() && view.paints && view.paintable) {
        return format_text("Drag to set iMouse. Right-drag to pan, and scroll to zoom.{}",
                           !player_.sketch().controls.keyboard_field.empty()
                               ? " Keys go to the shader while the mouse is on it."
                               : "");
    }
    if (view.paints && view.paintable) {
        return format_text(
            "Drag to paint, with Shift to erase. Right-drag to {}, and scroll to zoom.", moves);
    }
    return format_text("Drag to {}{}, and scroll to zoom.", moves,
                       view.orbits() ? ", with Shift to pan" : "");
}

}  // namespace runnel::viewer
