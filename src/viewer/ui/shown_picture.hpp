#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/gl/screen.hpp"
#include "runnel/render/view_settings.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// A picture of the renderer's, as a texture that panels can draw. It never leaves the device.
class ShownPicture {
public:
    void set(Device& device, const Array& pixels, bool smooth);
    /// Stretches it over the box; draws nothing before the first `set`.
    void draw(const Box& box) const;

private:
    std::optional<gl::DisplayTexture> texture_;
};

/// An upright colour map with its values, at the left of the box.
void draw_color_bar(Box box, const std::string& colormap, const ValueRange& range, bool log_scale,
                    bool whole_numbers = false);
/// The bar alone. Returns the box that it covers.
Box draw_color_strip(Box box, const std::string& colormap);

}  // namespace runnel::viewer
