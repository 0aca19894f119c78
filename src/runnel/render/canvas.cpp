#include "runnel/render/canvas.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/model/colormaps.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {
namespace {

Array allocate_pixels(Device& device, const ViewSettings& settings) {
    require_picture_size(settings);
    return device.allocate(DType::uint32, {settings.height, settings.width});
}

}  // namespace

void require_picture_size(const ViewSettings& settings) {
    const auto [shorter, longer] = std::minmax(settings.width, settings.height);
    if (shorter < 1 || longer > largest_picture_side) {
        throw_input_error("a picture cannot be {}x{}; its sides are from 1 to {}", settings.width,
                          settings.height, largest_picture_side);
    }
}

Arguments colormap_arguments(Device& device, const std::string& colormap) {
    const std::vector<uint32_t> stops = colormap_stops(colormap == rgb_colors ? "grey" : colormap);
    return {{"stops", reads(upload(device, HostArray({std::ssize(stops)}, stops)))},
            {"stop_count", std::ssize(stops)}};
}

Canvas::Canvas(Device& device, const ViewSettings& settings)
    : device_(device),
      pixels_(allocate_pixels(device, settings)),
      colormap_(colormap_arguments(device, settings.colormap)) {}

std::vector<IndexRange> Canvas::bands(const Compositor& compositor) const {
    const int64_t row_bytes = size_of(DType::uint32) * pixels_.shape()[1];
    return split_evenly({0, pixels_.shape()[0]},
                        compositor.least(device_.engine().window_bytes()) / row_bytes);
}

void Canvas::paint(const std::string& path, const IndexRange& band, Arguments arguments) const {
    const int64_t width = pixels_.shape()[1];
    const int64_t count = band.count * width;
    arguments.push_back({"pixels", writes(pixels_).window(band.first * width, count)});
    arguments.push_back({"pixel_count", count});
    arguments.insert(arguments.end(), colormap_.begin(), colormap_.end());
    device_.engine().kernel(path).dispatch_linear(ceil_div(count, render_group_size), arguments);
}

}  // namespace runnel
