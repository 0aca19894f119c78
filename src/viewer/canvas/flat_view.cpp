#include "viewer/canvas/flat_view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/core/format.hpp"
#include "viewer/session/cell_values.hpp"

namespace runnel::viewer {
namespace {

constexpr float widest_cell = 200;
constexpr float narrowest_labelled_cell = 48;
constexpr float arrow_spacing = 26;

/// A cell's value, with as many digits as fit in `width`.
std::string fitting_text(const CellValues& values, int64_t cell, int component, float width) {
    std::string words = values.text(cell, component);
    for (int digits = 15; digits > 0 && ImGui::CalcTextSize(words.c_str()).x > width; --digits) {
        words = values.text(cell, component, digits);
    }
    return words;
}

void draw_arrow(ImVec2 middle, ImVec2 half) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const ImVec2 tip{middle.x + half.x, middle.y + half.y};
    const auto barb = [&](float side) {
        return ImVec2{tip.x - 0.7F * half.x - side * half.y, tip.y - 0.7F * half.y + side * half.x};
    };
    // A light line over a dark one shows on any color.
    for (const auto& [ink, width] :
         {std::pair{color::shade, scaled(3)}, std::pair{color::text, scaled(1)}}) {
        drawing.AddLine({middle.x - half.x, middle.y - half.y}, tip, ink, width);
        drawing.AddLine(barb(0.4F), tip, ink, width);
        drawing.AddLine(barb(-0.4F), tip, ink, width);
    }
}

}  // namespace

void FlatView::lay_out(const Box& area, const ViewState& view) {
    area_ = area;
    is_strip_ = view.field.shape.size() == 1;
    counts_up_ = view.counts_up;
    fixed_axis_ = view.settings.slice_axis;
    slice_ = view.settings.slice.value_or(0);
    axes_ = slice_axes(fixed_axis_);
    const std::array cells{view.size.at(axes_[0]),
                           view.size.at(fixed_axis_) > 0 ? view.size.at(axes_[1]) : 0};
    if (std::exchange(cells_, cells) != cells) fit();

    const Pair extent{std::max(1.0, static_cast<double>(cells[0])),
                      std::max(1.0, static_cast<double>(cells[1]))};
    const Box room = area.inset(view.shows_curve() ? 0 : scaled(8));
    fitting_scale_ = std::max(1.0F, room.width()) / extent[0];
    if (!is_strip_)
        fitting_scale_ = std::min(fitting_scale_, std::max(1.0F, room.height()) / extent[1]);
    for (size_t axis = 0; axis < 2; ++axis) {
        const bool centered = !zoom_ || (is_strip_ && axis == 1);
        center_[axis] = centered ? extent[axis] / 2 : std::clamp(center_[axis], 0.0, extent[axis]);
    }
    scale_[0] = zoom_.value_or(fitting_scale_);
    scale_[1] = is_strip_ ? area.height() / (view.shows_curve() ? 1.0F : 3.0F) : scale_[0];
}

void FlatView::pan(ImVec2 movement) {
    zoom_ = scale_[0];
    center_[0] -= movement.x / scale_[0];
    if (!is_strip_) center_[1] -= movement.y / scale_[1];
}

void FlatView::zoom(double factor, ImVec2 about) {
    const Pair held = cell_at(about);
    scale_[0] = std::clamp(scale_[0] * factor, fitting_scale_ / 4,
                           std::max<double>(fitting_scale_, scaled(widest_cell)));
    if (!is_strip_) scale_[1] = scale_[0];
    const ImVec2 moved = position_of(held[0], held[1]);
    pan({about.x - moved.x, about.y - moved.y});
}

void FlatView::close_in_on(const CellIndex& cell) {
    zoom_ = std::max<double>(fitting_scale_, 1.5 * scaled(narrowest_labelled_cell));
    for (size_t axis = 0; axis < 2; ++axis) {
        center_[axis] = static_cast<double>(cell.at(axes_[axis])) + 0.5;
    }
}

void FlatView::draw_frame_around(const CellIndex& cell, ImU32 color) const {
    if (cell.at(fixed_axis_) != slice_) return;
    const Box box = box_of({{cell.at(axes_[0]), cell.at(axes_[1])}, {1, 1}});
    mark("framed_cell", box);
    ImGui::GetWindowDrawList()->AddRect(box.low, box.high, color::shade, 0, 0, scaled(6));
    ImGui::GetWindowDrawList()->AddRect(box.low, box.high, color, 0, 0, scaled(3));
}

ImVec2 FlatView::position_of(double across, double down) const {
    return {static_cast<float>(area_.middle().x + (across - center_[0]) * scale_[0]),
            static_cast<float>(area_.middle().y + (down - center_[1]) * scale_[1])};
}

FlatView::Pair FlatView::cell_at(ImVec2 position) const {
    return {center_[0] + (position.x - area_.middle().x) / scale_[0],
            center_[1] + (position.y - area_.middle().y) / scale_[1]};
}

std::optional<CellRegion> FlatView::visible() const {
    const Pair low = cell_at(area_.low);
    const Pair high = cell_at(area_.high);
    CellRegion region;
    for (size_t axis = 0; axis < 2; ++axis) {
        region.first[axis] = std::max<int64_t>(0, static_cast<int64_t>(std::floor(low[axis])));
        region.count[axis] = std::min(cells_[axis], static_cast<int64_t>(std::ceil(high[axis]))) -
                             region.first[axis];
        if (region.count[axis] < 1) return std::nullopt;
    }
    return region;
}

Box FlatView::box_of(const CellRegion& region) const {
    const auto corner = [&](int64_t share) {
        const ImVec2 exact =
            position_of(static_cast<double>(region.first[0] + share * region.count[0]),
                        static_cast<double>(region.first[1] + share * region.count[1]));
        return ImVec2{std::round(exact.x), std::round(exact.y)};
    };
    return {corner(0), corner(1)};
}

Point FlatView::point_at(ImVec2 position) const {
    const Pair cell = cell_at(position);
    Point point{};
    point.at(axes_[0]) = cell[0] - 0.5;
    point.at(axes_[1]) = is_strip_ ? 0 : cell[1] - 0.5;
    point.at(fixed_axis_) = static_cast<double>(slice_);
    return point;
}

Lattice FlatView::lattice_of(const CellRegion& region, int64_t stride) const {
    Lattice lattice{.stride = {stride, stride, stride}};
    lattice.first.at(fixed_axis_) = slice_;
    for (size_t axis = 0; axis < 2; ++axis) {
        // Samples lie on multiples of the stride, so that panning moves them with the grid.
        const int64_t first = round_up(region.first[axis], stride);
        lattice.first.at(axes_[axis]) = first;
        lattice.count.at(axes_[axis]) =
            ceil_div(region.first[axis] + region.count[axis] - first, stride);
    }
    return lattice;
}

std::string FlatView::probe(Device& device, const GridArray& field, const std::string& name,
                            ImVec2 position) const {
    const Pair place = cell_at(position);
    CellRegion cell{.count = {1, 1}};
    for (size_t axis = 0; axis < 2; ++axis) {
        cell.first[axis] = static_cast<int64_t>(std::floor(place[axis]));
        if (cell.first[axis] < 0 || cell.first[axis] >= cells_[axis]) return {};
    }
    const Lattice lattice = lattice_of(cell, 1);
    CellIndex index = lattice.first;
    if (counts_up_) index[1] = cells_[1] - 1 - index[1];
    return format_text("{} at ({}) = {}", name,
                       fmt::join(index.begin(), index.begin() + field.rank, ", "),
                       CellValues(device, field, lattice).exact_text(0));
}

bool FlatView::shows_values() const {
    return cell_width() >= scaled(narrowest_labelled_cell);
}

void FlatView::draw_values(Device& device, const GridArray& field,
                           std::optional<int> component) const {
    const std::optional<CellRegion> region = visible();
    const int lines = component ? 1 : field.components;
    const float line_height = ImGui::GetTextLineHeight() + scaled(6);
    if (!region || !shows_values() || static_cast<float>(lines) * line_height > scale_[1]) return;
    const CellValues values(device, field, lattice_of(*region, 1));
    for (int64_t cell = 0; cell < region->count[0] * region->count[1]; ++cell) {
        const Box box = box_of({{region->first[0] + cell % region->count[0],
                                 region->first[1] + cell / region->count[0]},
                                {1, 1}});
        ImGui::GetWindowDrawList()->AddRect(box.low, {box.high.x + 1, box.high.y + 1},
                                            IM_COL32(128, 128, 128, 70));
        for (int line = 0; line < lines; ++line) {
            const float offset =
                (static_cast<float>(line) - static_cast<float>(lines - 1) / 2) * line_height;
            draw_label(
                {box.middle().x, box.middle().y + offset}, {0.5, 0.5},
                fitting_text(values, cell, component.value_or(line), box.width() - scaled(8)));
        }
    }
}

void FlatView::draw_arrows(Device& device, const GridArray& field) const {
    const std::optional<CellRegion> region = visible();
    if (!region || is_strip_ || field.components == 1 || shows_values()) return;
    const auto stride = static_cast<int64_t>(std::ceil(scaled(arrow_spacing) / scale_[0]));
    const Lattice lattice = lattice_of(*region, stride);
    const CellValues values(device, field, lattice);
    const int64_t columns = lattice.count.at(axes_[0]);
    std::vector<Pair> vectors(columns * lattice.count.at(axes_[1]));
    double longest = 0;
    for (int64_t cell = 0; cell < std::ssize(vectors); ++cell) {
        const auto along = [&](int axis) {
            return axis < field.components ? values.value(cell, axis) : 0;
        };
        const double length = std::hypot(along(axes_[0]), along(axes_[1]));
        if (!std::isfinite(length)) continue;
        vectors[cell] = {along(axes_[0]), along(axes_[1])};
        longest = std::max(longest, length);
    }
    const double reach = 0.45 * static_cast<double>(stride) * scale_[0] / longest;
    for (int64_t cell = 0; cell < std::ssize(vectors) && longest > 0; ++cell) {
        const ImVec2 half{static_cast<float>(vectors[cell][0] * reach),
                          static_cast<float>(vectors[cell][1] * reach)};
        const CellRegion own{{lattice.first.at(axes_[0]) + cell % columns * stride,
                              lattice.first.at(axes_[1]) + cell / columns * stride},
                             {1, 1}};
        if (std::hypot(half.x, half.y) >= 1) draw_arrow(box_of(own).middle(), half);
    }
}

}  // namespace runnel::viewer
