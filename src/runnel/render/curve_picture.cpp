#include "runnel/render/curve_picture.hpp"

#include <cmath>
#include <limits>

#include "runnel/compute/transfer.hpp"
#include "runnel/render/canvas.hpp"

namespace runnel {
namespace {

constexpr uint32_t grid_line_color = 0xff2e2724;
constexpr uint32_t frame_color = 0xff5c504a;
constexpr uint32_t label_color = 0xffb8a9a2;
/// Okabe and Ito's palette, whose colors stay distinct with any kind of color vision.
constexpr std::array<uint32_t, 6> line_colors{0xffe9b456, 0xff009fe6, 0xff82b200,
                                              0xffa779cc, 0xff42e4f0, 0xff005ed5};

/// The range with a little room at each end, so that a curve along one is not hidden by the frame.
Axis padded_axis(const ValueRange& range, bool log_scale) {
    constexpr double room = 0.04;
    constexpr double huge = std::numeric_limits<double>::max();
    const auto [low, high] = range;
    if (log_scale) {
        const double factor = low == high ? 2 : std::pow(high, room) / std::pow(low, room);
        return {low / factor, std::min(huge, high * factor), true};
    }
    const double pad = low != high ? room * high - room * low : low != 0 ? std::abs(low) / 2 : 1;
    return {std::clamp(low - pad, -huge, huge), std::clamp(high + pad, -huge, huge)};
}

}  // namespace

Plot::Plot(Pen& pen, const PlotBox& box, const ValueRange& range, bool log_scale)
    : pen_(pen),
      box_(box),
      area_(box),
      values_(padded_axis(range, log_scale)),
      has_labels_(box.width() >= 240 * pen.unit() && box.height() >= 140 * pen.unit()) {
    if (!has_labels_) return;
    const auto pixels = [&](double length) { return std::round(length * pen.unit()); };
    area_.low[1] += pixels(32);
    area_.high = {box.high[0] - pixels(20), box.high[1] - pixels(32)};
    double widest = 0;
    for (const Tick& tick : value_ticks()) widest = std::max(widest, pen.width_of(tick.label));
    // The margin grows in large steps, so that it seldom moves while the range does.
    area_.low[0] += pixels(std::max(64.0, 32 * std::ceil((widest / pen.unit() + 12) / 32)));
}

std::vector<Tick> Plot::value_ticks() const {
    return values_.ticks(static_cast<int>(area_.height() / (44 * pen_.unit())));
}

double Plot::y_of(double value) const {
    // A value far out of range is brought close enough to draw a line to.
    constexpr float far = 100;
    if (values_.log_scale && value <= 0) return area_.high[1];
    return area_.high[1] - area_.height() * std::clamp(values_.place_of(value), -far, far);
}

uint32_t Plot::color_of(size_t line) {
    return line_colors[line % line_colors.size()];
}

void Plot::draw(const Curves& curves, const ValueRange& ends, const ValueRange& coordinates) const {
    pen_.clip_to(box_);
    if (has_labels_) {
        draw_axes(coordinates);
        draw_names(curves);
    }
    pen_.clip_to(area_);
    // The first line is drawn last, over the others.
    for (size_t line = curves.lines.size(); line-- > 0;) draw_line(curves, line, ends);
}

void Plot::draw_axes(const ValueRange& coordinates) const {
    const double unit = pen_.unit();
    const double thin = std::max(1.0, std::round(unit));
    const auto [left, top] = area_.low;
    const auto [right, bottom] = area_.high;
    for (const Tick& tick : value_ticks()) {
        const double y = std::floor(y_of(tick.value));
        pen_.fill({{left, y}, {right, y + thin}}, tick.value == 0 ? frame_color : grid_line_color);
        pen_.fill({{left - 5 * thin, y}, {left, y + thin}}, frame_color);
        pen_.text({left - 8 * unit, y}, {1, 0.5}, tick.label, label_color);
    }
    const Axis across{coordinates[0], coordinates[1]};
    double widest = 0;
    for (const Tick& tick : across.ticks(10)) widest = std::max(widest, pen_.width_of(tick.label));
    const auto room = static_cast<int>(area_.width() / std::max(70 * unit, widest + 30 * unit));
    for (const Tick& tick : across.ticks(room)) {
        const double x = std::floor(left + (area_.width() - thin) * across.place_of(tick.value));
        pen_.fill({{x, top}, {x + thin, bottom}}, grid_line_color);
        pen_.fill({{x, bottom}, {x + thin, bottom + 5 * thin}}, frame_color);
        const double middle = std::min(x, box_.high[0] - pen_.width_of(tick.label) / 2 - unit);
        pen_.text({middle, bottom + 16 * unit}, {0.5, 0.5}, tick.label, label_color);
    }
    pen_.fill({{left - thin, top}, {left, bottom + thin}}, frame_color);
    pen_.fill({{left, bottom}, {right, bottom + thin}}, frame_color);
}

void Plot::draw_names(const Curves& curves) const {
    const double unit = pen_.unit();
    const double y = area_.low[1] - 16 * unit;
    double x = area_.low[0];
    for (size_t line = 0; line < curves.lines.size(); ++line) {
        const std::string& name = curves.lines[line].name;
        pen_.line({x, y}, {x + 16 * unit, y}, 2 * unit, color_of(line));
        pen_.text({x + 23 * unit, y}, {0, 0.5}, name, label_color);
        x += pen_.width_of(name) + 42 * unit;
    }
}

void Plot::draw_line(const Curves& curves, size_t line, const ValueRange& ends) const {
    const double unit = pen_.unit();
    const double cell_width = area_.width() / (ends[1] - ends[0]);
    const auto edge_of = [&](int64_t bin) {
        return area_.low[0] +
               (static_cast<double>(curves.first_cell_of(bin)) - ends[0]) * cell_width;
    };
    const uint32_t color = color_of(line);
    const uint32_t faint = (color & 0xffffffU) | 0x90000000U;
    std::optional<std::array<PlotPoint, 2>> before;
    for (int64_t index = 0; index < curves.bins; ++index) {
        const Envelope& bin = curves.lines[line].bins[index];
        const double left = edge_of(index);
        const double right = edge_of(index + 1);
        if (bin.has_gap) {
            pen_.fill(
                {{left, area_.high[1] - 8 * unit}, {std::max(right, left + unit), area_.high[1]}},
                not_finite_color);
        }
        if (bin.low > bin.high) {
            before.reset();
            continue;
        }
        const double x = (left + right) / 2;
        const std::array<PlotPoint, 2> points{{{x, y_of(bin.high)}, {x, y_of(bin.low)}}};
        const auto [top, bottom] = std::minmax(points[0][1], points[1][1]);
        if (bottom - top > unit)
            pen_.fill({{std::round(left), top}, {std::round(right), bottom}}, faint);
        for (size_t side = 0; side < (curves.bins < curves.cells.count ? 2U : 1U); ++side) {
            if (before) pen_.line((*before)[side], points[side], 2 * unit, color);
        }
        const bool has_dots = cell_width >= 12 * unit;
        if (has_dots || !before) pen_.dot(points[0], (has_dots ? 3 : 1) * unit, color);
        before = points;
    }
}

Picture draw_curves(Device& device, std::span<const CurveField> fields, const ValueRange& extent,
                    const ViewSettings& settings, const Compositor& compositor) {
    require_picture_size(settings);
    const double unit = std::max(1.0, std::min(settings.width / 1024.0, settings.height / 512.0));
    PicturePen pen(settings.width, settings.height, unit, margin_color);
    const int64_t cells = compositor.all_rows(fields[0].cells.size[0]);
    const Curves curves =
        sample_curves(device, fields, {0, cells}, settings.width, settings, compositor);
    const PlotBox box{{},
                      {static_cast<double>(settings.width), static_cast<double>(settings.height)}};
    Plot(pen, box, curves.range, settings.log_scale)
        .draw(curves, {0, static_cast<double>(cells)}, extent);
    return {upload(device, pen.pixels()), curves.range};
}

}  // namespace runnel
