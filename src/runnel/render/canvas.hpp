#pragma once

#include "runnel/render/compositor.hpp"

namespace runnel {

/// The threads in a group. It must match render/thread.glsl.
constexpr int64_t render_group_size = 64;

/// Refuses sides that are too short or too long.
void require_picture_size(const ViewSettings& settings);
/// The arguments of render/colormap.glsl.
Arguments colormap_arguments(Device& device, const std::string& colormap);

/// A picture that is painted through a color map, in bands of rows that fit a storage block.
class Canvas {
public:
    Canvas(Device& device, const ViewSettings& settings);

    const Array& pixels() const { return pixels_; }
    /// Ranks that merge band by band get the same bands, whatever their devices.
    std::vector<IndexRange> bands(const Compositor& compositor = {}) const;
    /// Runs a kernel that includes render/canvas.glsl, with a thread for each pixel of the band.
    void paint(const std::string& path, const IndexRange& band, Arguments arguments) const;

private:
    Device& device_;
    Array pixels_;
    Arguments colormap_;
};

}  // namespace runnel
