#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/gl/screen.hpp"
#include "runnel/render/view_settings.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// A rendered picture, as a texture that panels can draw. It never leaves the device.
class ShownPicture {
public:
    void set(Device& device, const Array& pixels, bool smooth);
    /// Stretches it over the box; draws nothing before the first `set`.
    void draw(const Box& box) const;

private:
    std::optional<gl::DisplayTexture> texture_;
};

/// Draws a vertical color bar with labeled ticks, at the left of the box.
void draw_color_bar(Box box, const std::string& colormap, const ValueRange& range, bool log_scale,
                    bool whole_numbers = false);
/// Draws the color bar without labels, and returns the box that it covers.
Box draw_color_strip(Box box, const std::string& colormap);

}  // namespace runnel::viewer
