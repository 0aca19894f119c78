#include "runnel/render/pen.hpp"

#include <cmath>
#include <sstream>

#include "runnel/glsl/source_text.hpp"

namespace runnel {
namespace {

/// In the font's units, which are pixels at 100%.
constexpr double letter_height = 10;
constexpr double letter_gap = 2.6;
constexpr double letter_stroke = 1.25;

double distance_to(PlotPoint point, PlotPoint from, PlotPoint to) {
    const PlotPoint along{to[0] - from[0], to[1] - from[1]};
    const PlotPoint apart{point[0] - from[0], point[1] - from[1]};
    const double squared = along[0] * along[0] + along[1] * along[1];
    const double share =
        squared > 0 ? std::clamp((apart[0] * along[0] + apart[1] * along[1]) / squared, 0.0, 1.0)
                    : 0;
    return std::hypot(apart[0] - share * along[0], apart[1] - share * along[1]);
}

uint32_t blended(uint32_t under, uint32_t over, double share) {
    uint32_t result = 0xff000000;
    for (const unsigned shift : {0U, 8U, 16U}) {
        const double channel = std::lerp(under >> shift & 255U, over >> shift & 255U, share);
        result |= static_cast<uint32_t>(std::lround(channel)) << shift;
    }
    return result;
}

PlotBox common_part(const PlotBox& a, const PlotBox& b) {
    return {{std::max(a.low[0], b.low[0]), std::max(a.low[1], b.low[1])},
            {std::min(a.high[0], b.high[0]), std::min(a.high[1], b.high[1])}};
}

}  // namespace

PicturePen::PicturePen(int width, int height, double unit, uint32_t background)
    : pixels_(DType::uint32, {height, width}),
      unit_(unit),
      whole_{{}, {static_cast<double>(width), static_cast<double>(height)}},
      clip_(whole_) {
    std::ranges::fill(pixels_.values<uint32_t>(), background);
    glyphs_[' '].width = 2;
    std::istringstream font(read_embedded("assets/fonts/strokes.txt").value());
    for (std::string row; std::getline(font, row);) {
        if (row.starts_with('#')) continue;
        Glyph& glyph = glyphs_[row.at(0)];
        std::istringstream strokes(row.substr(1));
        for (std::string digits; strokes >> digits;) {
            const auto point = [&](size_t at) {
                const auto digit = [&](size_t index) {
                    return static_cast<double>(std::stoi(digits.substr(index, 1), nullptr, 16));
                };
                glyph.width = std::max(glyph.width, digit(at));
                return PlotPoint{digit(at), digit(at + 1)};
            };
            for (size_t at = 2; at < digits.size(); at += 2)
                glyph.segments.push_back({point(at - 2), point(at)});
        }
    }
}

void PicturePen::clip_to(const PlotBox& box) {
    clip_ = common_part(box, whole_);
}

template <typename Coverage>
void PicturePen::cover(const PlotBox& box, uint32_t color, const Coverage& coverage) {
    const auto [low, high] = common_part(box, clip_);
    if (!(low[0] < high[0] && low[1] < high[1])) return;
    const std::span<uint32_t> pixels = pixels_.values<uint32_t>();
    const double opacity = (color >> 24U) / 255.0;
    for (auto y = static_cast<int>(low[1]); y < std::ceil(high[1]); ++y) {
        for (auto x = static_cast<int>(low[0]); x < std::ceil(high[0]); ++x) {
            const double share = std::min(1.0, coverage(PlotPoint{x + 0.5, y + 0.5}));
            uint32_t& pixel = pixels[y * pixels_.shape()[1] + x];
            if (share > 0) pixel = blended(pixel, color, share * opacity);
        }
    }
}

void PicturePen::fill(const PlotBox& box, uint32_t color) {
    cover(box, color, [&](PlotPoint at) {
        const PlotBox part =
            common_part(box, {{at[0] - 0.5, at[1] - 0.5}, {at[0] + 0.5, at[1] + 0.5}});
        return part.width() * part.height();
    });
}

void PicturePen::stroke(const std::vector<Segment>& segments, double width, uint32_t color) {
    const double reach = width / 2 + 0.5;
    PlotBox bounds{whole_.high, whole_.low};
    for (const auto& [from, to] : segments) {
        for (size_t axis = 0; axis < 2; ++axis) {
            bounds.low[axis] = std::min({bounds.low[axis], from[axis] - reach, to[axis] - reach});
            bounds.high[axis] = std::max({bounds.high[axis], from[axis] + reach, to[axis] + reach});
        }
    }
    cover(bounds, color, [&](PlotPoint at) {
        double nearest = reach;
        for (const auto& [from, to] : segments)
            nearest = std::min(nearest, distance_to(at, from, to));
        return reach - nearest;
    });
}

void PicturePen::line(PlotPoint from, PlotPoint to, double width, uint32_t color) {
    stroke({Segment{from, to}}, width, color);
}

void PicturePen::dot(PlotPoint at, double radius, uint32_t color) {
    line(at, at, 2 * radius, color);
}

const PicturePen::Glyph& PicturePen::glyph_of(char letter) const {
    return glyphs_.at(glyphs_.contains(letter) ? letter : ' ');
}

void PicturePen::text(PlotPoint at, PlotPoint anchor, const std::string& words, uint32_t color) {
    double left = at[0] - anchor[0] * width_of(words);
    const double top = std::floor(at[1] - anchor[1] * letter_height * unit_) + 0.5;
    for (const char letter : words) {
        std::vector<Segment> segments = glyph_of(letter).segments;
        for (Segment& segment : segments) {
            // Upright strokes are sharpest through the centers of pixels.
            for (PlotPoint& point : segment)
                point = {std::floor(left) + 0.5 + point[0] * unit_, top + point[1] * unit_};
        }
        stroke(segments, letter_stroke * unit_, color);
        left += width_of({letter});
    }
}

double PicturePen::width_of(const std::string& words) const {
    double width = 0;
    for (const char letter : words)
        width += std::round((glyph_of(letter).width + letter_gap) * unit_);
    return width;
}

}  // namespace runnel
