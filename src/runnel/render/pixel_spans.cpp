#include "runnel/render/pixel_spans.hpp"

#include "runnel/compute/transfer.hpp"

namespace runnel {

PixelSpans::PixelSpans(IndexRange shown, IndexRange held, int64_t covered, int64_t pixels)
    : cells_(2 * pixels), weights_(4 * pixels), covered_pixels_{(pixels - covered) / 2, covered} {
    // Measure in units where a cell is `covered` long and a pixel `shown.count` long, so all is
    // exact.
    const auto share = [&](int64_t length) {
        return static_cast<float>(static_cast<double>(length) / static_cast<double>(shown.count));
    };
    for (int64_t index = 0; index < covered; ++index) {
        const IndexRange extent{shown.first * covered + index * shown.count, shown.count};
        const int64_t first = std::max(held.first, extent.first / covered);
        const int64_t last = std::min(held.end() - 1, (extent.end() - 1) / covered);
        if (first > last) continue;
        const int64_t pixel = covered_pixels_.first + index;
        cells_[2 * pixel] = static_cast<int32_t>(first - held.first);
        cells_[2 * pixel + 1] = static_cast<int32_t>(last - first + 1);
        weights_[4 * pixel] = share(overlap_of(extent, {first * covered, covered}).count);
        weights_[4 * pixel + 1] = share(covered);
        weights_[4 * pixel + 2] = share(overlap_of(extent, {last * covered, covered}).count);
        longest_ = std::max(longest_, last - first + 1);
        if (held_pixels_.count++ == 0) held_pixels_.first = pixel;
    }
}

Arguments PixelSpans::upload_as(Device& device, const std::string& name) const {
    return {
        {name + "_cells", reads(upload(device, HostArray({std::ssize(cells_)}, cells_)))},
        {name + "_weights", reads(upload(device, HostArray({std::ssize(weights_)}, weights_)))}};
}

}  // namespace runnel
