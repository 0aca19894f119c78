#include "viewer/ui/chart.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/format.hpp"
#include "runnel/render/axis.hpp"

namespace runnel::viewer {
namespace {

using SeriesList = std::vector<const Series*>;

bool is_drawn(const ChartPoint& point, const ChartStyle& style) {
    return std::isfinite(point.y) && (!style.log_y || point.y > 0) && (!style.log_x || point.x > 0);
}

struct Plot {
    Box box;
    Axis x{HUGE_VAL, -HUGE_VAL};
    Axis y{HUGE_VAL, -HUGE_VAL};

    float across(double value) const { return box.low.x + x.place_of(value) * box.width(); }
    float down(double value) const { return box.high.y - y.place_of(value) * box.height(); }
    ImVec2 at(const ChartPoint& point) const { return {across(point.x), down(point.y)}; }
};

Plot fit_axes(const SeriesList& lines, const ChartStyle& style) {
    Plot plot;
    for (const Series* line : lines) {
        for (const ChartPoint& point : line->points) {
            if (!is_drawn(point, style)) continue;
            plot.x = {std::min(plot.x.low, point.x), std::max(plot.x.high, point.x), style.log_x};
            plot.y = {std::min(plot.y.low, point.y), std::max(plot.y.high, point.y), style.log_y};
        }
    }
    if (style.from_zero && !style.log_y) plot.y.low = 0;
    if (style.dots && style.log_y) {
        plot.y.low /= 1.5;
        plot.y.high *= 1.5;
    }
    return plot;
}

std::vector<Tick> x_ticks(const Plot& plot, const SeriesList& lines, const ChartStyle& style) {
    if (!style.dots) return plot.x.ticks(static_cast<int>(plot.box.width() / scaled(64)));
    std::vector<Tick> ticks;
    for (const ChartPoint& point : lines.front()->points)
        ticks.push_back({point.x, format_text("{:.0f}", point.x)});
    return ticks;
}

/// Draws the grid and labels, and narrows the plot's box to make room for them.
void draw_axes(Plot& plot, const SeriesList& lines, const ChartStyle& style) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const float gap = scaled(5);
    const Box below = plot.box.cut_bottom(ImGui::GetTextLineHeight() + gap);
    plot.box.cut_top(ImGui::GetTextLineHeight() / 2);
    plot.box.cut_right(style.dots ? scaled(30) : gap);
    const std::vector<Tick> levels = plot.y.ticks(static_cast<int>(plot.box.height() / scaled(24)));
    float label_width = ImGui::CalcTextSize(style.x_name.c_str()).x + scaled(8);
    for (const Tick& tick : levels)
        label_width = std::max(label_width, ImGui::CalcTextSize(tick.label.c_str()).x);
    plot.box.cut_left(label_width + gap);

    const Box& box = plot.box;
    for (const Tick& tick : levels) {
        const float y = std::round(plot.down(tick.value));
        drawing.AddLine({box.low.x, y}, {box.high.x, y}, color::line);
        draw_text({box.low.x - gap, y}, {1, 0.5}, tick.label);
    }
    draw_text({below.low.x, below.high.y}, {0, 1}, style.x_name);
    float taken = below.low.x + ImGui::CalcTextSize(style.x_name.c_str()).x;
    for (const Tick& tick : x_ticks(plot, lines, style)) {
        const float x = std::round(plot.across(tick.value));
        const float half = ImGui::CalcTextSize(tick.label.c_str()).x / 2;
        const float start =
            std::clamp(x - half, std::min(taken + gap, x), std::max(x, taken + gap));
        drawing.AddLine({x, box.low.y}, {x, box.high.y + gap / 2}, color::line);
        if (start < taken + gap || start + 2 * half > below.high.x) continue;
        draw_text({start, below.high.y}, {0, 1}, tick.label);
        taken = start + 2 * half;
    }
}

void draw_line(const Plot& plot, const Series& line, ImU32 color, const ChartStyle& style) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    std::optional<ImVec2> last;
    for (const ChartPoint& point : line.points) {
        if (!is_drawn(point, style)) {
            last.reset();
            continue;
        }
        const ImVec2 at = plot.at(point);
        if (last) drawing.AddLine(*last, at, color, scaled(3) / 2);
        if (style.dots || line.points.size() == 1) drawing.AddCircleFilled(at, scaled(3), color);
        last = at;
    }
}

void show_nearest(const Plot& plot, const SeriesList& lines, const ChartStyle& style) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const auto distance = [&](const ChartPoint& point) {
        return std::abs(plot.across(point.x) - ImGui::GetMousePos().x);
    };
    ImGui::BeginTooltip();
    std::optional<double> shown_x;
    for (size_t index = 0; index < lines.size(); ++index) {
        if (lines[index]->points.empty()) continue;
        const ChartPoint& point = *std::ranges::min_element(lines[index]->points, {}, distance);
        if (is_drawn(point, style)) drawing.AddCircle(plot.at(point), scaled(5), color::text);
        if (shown_x != point.x)
            text(format_text("{} {:.10g}", style.x_name, point.x), color::faint);
        shown_x = point.x;
        const std::string words =
            format_text("{} = {:.{}g} {}  {}", lines[index]->name, point.y,
                        style.y_unit.empty() ? 10 : 4, style.y_unit, point.note);
        text(words, series_color(index));
        mark("tooltip:" + words);
    }
    ImGui::EndTooltip();
}

}  // namespace

ImU32 series_color(size_t index) {
    return color::series[index % color::series.size()];
}

void chart(const std::string& id, const SeriesList& lines, const ChartStyle& style) {
    Plot plot = fit_axes(lines, style);
    plot.box = remaining_box();
    ImGui::InvisibleButton(id.c_str(), {plot.box.width(), plot.box.height()});
    mark(id);
    if (plot.x.low > plot.x.high)
        return draw_text(plot.box.middle(), {0.5, 0.5}, "Nothing to plot yet");
    const bool hovered = ImGui::IsItemHovered();
    draw_axes(plot, lines, style);
    for (const double event : style.events) {
        if (event < plot.x.low || event > plot.x.high) continue;
        const float x = std::round(plot.across(event));
        ImGui::GetWindowDrawList()->AddLine({x, plot.box.low.y}, {x, plot.box.high.y},
                                            color::faint);
    }
    for (size_t index = 0; index < lines.size(); ++index)
        draw_line(plot, *lines[index], series_color(index), style);
    if (hovered) show_nearest(plot, lines, style);
}

}  // namespace runnel::viewer
