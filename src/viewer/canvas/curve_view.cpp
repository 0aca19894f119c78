#include "viewer/canvas/curve_view.hpp"

#include <cmath>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/render/curve_picture.hpp"
#include "runnel/render/view.hpp"
#include "runnel/render/view_numbers.hpp"
#include "viewer/session/cell_values.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

ImVec2 window_point(PlotPoint point) {
    return {static_cast<float>(point[0]), static_cast<float>(point[1])};
}

PlotBox plot_box_of(const Box& box) {
    return {{box.low.x, box.low.y}, {box.high.x, box.high.y}};
}

/// Draws into the current panel.
class WindowPen : public Pen {
public:
    explicit WindowPen(const Box& area) { drawing_.PushClipRect(area.low, area.high, true); }
    WindowPen(const WindowPen&) = delete;
    WindowPen& operator=(const WindowPen&) = delete;
    ~WindowPen() override { drawing_.PopClipRect(); }

    /// `scaled` rounds to whole units, so a long length gives the scale itself.
    double unit() const override { return scaled(1000) / 1000; }
    void clip_to(const PlotBox& box) override {
        drawing_.PopClipRect();
        drawing_.PushClipRect(window_point(box.low), window_point(box.high), true);
    }
    void fill(const PlotBox& box, uint32_t ink) override {
        drawing_.AddRectFilled(window_point(box.low), window_point(box.high), ink);
    }
    void line(PlotPoint from, PlotPoint to, double width, uint32_t ink) override {
        const std::array ends{window_point(from), window_point(to)};
        drawing_.AddPolyline(ends.data(), 2, ink, 0, static_cast<float>(width));
    }
    void dot(PlotPoint at, double radius, uint32_t ink) override {
        drawing_.AddCircleFilled(window_point(at), static_cast<float>(radius), ink, 16);
    }
    void text(PlotPoint at, PlotPoint anchor, const std::string& words, uint32_t ink) override {
        draw_text(window_point(at), window_point(anchor), words, ink);
    }
    double width_of(const std::string& words) const override {
        return ImGui::CalcTextSize(words.c_str()).x;
    }

private:
    ImDrawList& drawing_ = *ImGui::GetWindowDrawList();
};

/// A window's x as a position in cells, with cell edges at whole numbers.
double cells_at(const FlatView& flat, double x) {
    return flat.point_at(window_point({x, 0}))[0] + 0.5;
}

}  // namespace

Box CurveView::plot_area(const Box& area, const ViewState& view) const {
    WindowPen pen(area);
    const Plot plot(pen, plot_box_of(area), range(), view.settings.log_scale && range()[0] > 0);
    return {window_point(plot.area().low), window_point(plot.area().high)};
}

void CurveView::update(Device& device, SketchRun& simulation, int64_t version,
                       const ViewState& view, const FlatView& flat) {
    const CellRegion region = flat.visible().value_or(CellRegion{});
    // A cell past each side lets the line run out of the plot.
    const IndexRange cells =
        overlap_of({region.first[0] - 1, region.count[0] + 2}, {0, view.size[0]});
    const float pixels = flat.box_of(region).width() * ImGui::GetIO().DisplayFramebufferScale.x;
    const Sampled wanted{version, view.field.name, cells, std::lround(pixels) + 2, view.settings};
    if (std::exchange(sampled_, wanted) == wanted) return;
    curves_ = {.range = {1, 10}};
    extent_ = extent_of(simulation.sketch(), simulation.params(), view.field, 0, view.size[0]);
    curves_ = sample_curves(device, curve_fields(device, simulation, view.field.name), cells,
                            wanted.max_bins, view.settings);
}

double CurveView::coordinate_of(double cells, const ViewState& view) const {
    const auto length = static_cast<double>(std::max<int64_t>(1, view.size[0]));
    return extent_[0] + (extent_[1] - extent_[0]) * cells / length;
}

void CurveView::draw(const Box& area, const ViewState& view, const FlatView& flat) const {
    WindowPen pen(area);
    const Plot plot(pen, plot_box_of(area), range(), view.settings.log_scale);
    const ValueRange ends{cells_at(flat, plot.area().low[0]), cells_at(flat, plot.area().high[0])};
    const ValueRange coordinates{coordinate_of(ends[0], view), coordinate_of(ends[1], view)};
    plot.draw(curves_, ends, coordinates);
    note_status("curve/x", std::vector(coordinates.begin(), coordinates.end()));
}

std::string CurveView::point_at(Device& device, SketchRun& simulation, const Box& area,
                                const ViewState& view, const FlatView& flat,
                                ImVec2 position) const {
    WindowPen pen(area);
    const Plot plot(pen, plot_box_of(area), range(), view.settings.log_scale);
    const auto& [low, high] = plot.area();
    const auto cell = static_cast<int64_t>(std::floor(cells_at(flat, position.x)));
    if (cell < 0 || cell >= view.size[0] || position.x < low[0] || position.x > high[0]) return {};
    pen.clip_to(plot.area());
    const double x = std::round(flat.box_of({{cell, 0}, {1, 1}}).middle().x);
    pen.fill({{x, low[1]}, {x + scaled(1), high[1]}}, IM_COL32(160, 166, 180, 110));
    const bool is_on_left = x < (low[0] + high[0]) / 2;
    std::vector<std::string> parts;
    std::vector<std::pair<double, std::string>> labels;
    size_t line = 0;
    for (const CurveField& field : curve_fields(device, simulation, view.field.name)) {
        const CellValues values(device, field.cells, {.first = {cell, 0, 0}});
        const int only = parts.empty() ? view.settings.component.value_or(-1) : -1;
        parts.push_back(format_text("{} at ({}) = {}", field.name, cell, values.exact_text(0)));
        for (int component = 0; component < field.cells.components; ++component) {
            if (only >= 0 && only != component) continue;
            const uint32_t ink = Plot::color_of(line++);
            if (!std::isfinite(values.value(0, component))) continue;
            const double y = plot.y_of(values.value(0, component));
            pen.dot({x + 0.5, y}, scaled(5.5), margin_color);
            pen.dot({x + 0.5, y}, scaled(4), ink);
            const bool is_part = field.cells.components > 1 && field.cells.components <= 4;
            labels.emplace_back(y, format_text("{}{} = {}", field.name,
                                               is_part ? format_text(".{}", "xyzw"[component]) : "",
                                               values.text(0, component, 5)));
        }
    }
    // From the bottom up, each label moves clear of the one before.
    std::ranges::sort(labels, std::greater{});
    const double spacing = ImGui::GetTextLineHeight() + scaled(7);
    double lowest = high[1] - spacing / 2;
    for (const auto& [y, words] : labels) {
        const double middle = std::min(lowest, std::max(y, low[1] + spacing / 2));
        draw_label(window_point({x + scaled(is_on_left ? 14 : -14), middle}),
                   {is_on_left ? 0.0F : 1.0F, 0.5}, words);
        lowest = middle - spacing;
    }
    if (extent_ != ValueRange{0, static_cast<double>(view.size[0])})
        parts.push_back(
            format_text("x = {:.8g}", coordinate_of(static_cast<double>(cell) + 0.5, view)));
    return format_text("{}", fmt::join(parts, ",  "));
}

}  // namespace runnel::viewer
