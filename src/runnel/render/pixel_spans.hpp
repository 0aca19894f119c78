#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

/// The cells under each pixel along one axis, laid out as render/average.comp reads them.
class PixelSpans {
public:
    /// Stretches the `shown` cells over `covered` pixels in the middle of `pixels`. The spans have
    /// only the `held` cells, and count from the first of those.
    PixelSpans(IndexRange shown, IndexRange held, int64_t covered, int64_t pixels);

    const IndexRange& covered_pixels() const { return covered_pixels_; }
    /// The pixels that cover a held cell.
    const IndexRange& held_pixels() const { return held_pixels_; }
    int64_t first_cell(int64_t pixel) const { return cells_[2 * pixel]; }
    int64_t end_cell(int64_t pixel) const { return first_cell(pixel) + cells_[2 * pixel + 1]; }
    int64_t longest() const { return longest_; }

    Arguments upload_as(Device& device, const std::string& name) const;

private:
    std::vector<int32_t> cells_;
    std::vector<float> weights_;
    IndexRange covered_pixels_;
    IndexRange held_pixels_;
    int64_t longest_ = 0;
};

}  // namespace runnel
