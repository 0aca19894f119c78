#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runnel/core/host_array.hpp"

namespace runnel {

/// Right, then down. A pixel reaches from one whole number to the next.
using PlotPoint = std::array<double, 2>;

struct PlotBox {
    PlotPoint low{};
    PlotPoint high{};

    double width() const { return high[0] - low[0]; }
    double height() const { return high[1] - low[1]; }
};

/// What a plot is drawn with, in a picture or in a window. Colors have red in the lowest byte and
/// opacity in the highest.
class Pen {
public:
    Pen() = default;
    Pen(const Pen&) = delete;
    Pen& operator=(const Pen&) = delete;
    virtual ~Pen() = default;

    /// The length that is one pixel at 100%.
    virtual double unit() const = 0;
    /// Nothing is drawn outside the box, until the next call.
    virtual void clip_to(const PlotBox& box) = 0;
    virtual void fill(const PlotBox& box, uint32_t color) = 0;
    virtual void line(PlotPoint from, PlotPoint to, double width, uint32_t color) = 0;
    virtual void dot(PlotPoint at, double radius, uint32_t color) = 0;
    /// `anchor` is the part of the text that lies at `at`, from {0, 0} to {1, 1}.
    virtual void text(PlotPoint at, PlotPoint anchor, const std::string& words, uint32_t color) = 0;
    virtual double width_of(const std::string& words) const = 0;
};

/// Draws into pixels on the host, with the letters of assets/fonts/strokes.txt.
class PicturePen : public Pen {
public:
    PicturePen(int width, int height, double unit, uint32_t background);

    double unit() const override { return unit_; }
    void clip_to(const PlotBox& box) override;
    void fill(const PlotBox& box, uint32_t color) override;
    void line(PlotPoint from, PlotPoint to, double width, uint32_t color) override;
    void dot(PlotPoint at, double radius, uint32_t color) override;
    void text(PlotPoint at, PlotPoint anchor, const std::string& words, uint32_t color) override;
    double width_of(const std::string& words) const override;

    const HostArray& pixels() const { return pixels_; }

private:
    using Segment = std::array<PlotPoint, 2>;

    struct Glyph {
        std::vector<Segment> segments;
        double width = 0;
    };

    /// Blends the color into each pixel of the box, by the share that `coverage` gives its center.
    template <typename Coverage>
    void cover(const PlotBox& box, uint32_t color, const Coverage& coverage);
    void stroke(const std::vector<Segment>& segments, double width, uint32_t color);
    const Glyph& glyph_of(char letter) const;

    HostArray pixels_;
    double unit_;
    PlotBox whole_;
    PlotBox clip_;
    std::map<char, Glyph> glyphs_;
};

}  // namespace runnel
