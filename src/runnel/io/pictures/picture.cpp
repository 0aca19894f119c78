#include "runnel/io/pictures/picture.hpp"

#include <numeric>

#include "runnel/core/fail.hpp"

namespace runnel {

PictureBuilder::PictureBuilder(const PictureLayout& layout, const LoadOptions& options)
    : layout_(layout),
      kept_channels_(options.grey ? 1 : layout.channels),
      array_(options.dtype.value_or(DType::float32),
             kept_channels_ == 1 ? Shape{layout.height, layout.width}
                                 : Shape{layout.height, layout.width, kept_channels_}) {}

void PictureBuilder::add_row(std::span<const uint8_t> samples, int64_t y, int64_t first_x,
                             int64_t x_step) {
    const bool deep = layout_.sample_bytes == 2;
    const double white = deep ? 65535 : 255;
    const uint8_t* pixel = samples.data();
    const auto sample = [&](int64_t channel) {
        return deep ? pixel[2 * channel] << 8 | pixel[2 * channel + 1] : pixel[channel];
    };
    for (int64_t x = first_x; x < layout_.width; x += x_step) {
        const auto store = [&](int64_t channel, double value) {
            if (array_.set((y * layout_.width + x) * kept_channels_ + channel, value)) return;
            array_.refuse_value(value, format_text("[{}, {}] (black is 0 and white is 1)", y, x));
        };
        if (kept_channels_ == layout_.channels) {
            for (int64_t channel = 0; channel < kept_channels_; ++channel) {
                store(channel, sample(channel) / white);
            }
        } else {
            // Rec. 601 luma, in whole weights so that equal channels keep their exact value.
            const double grey =
                (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / (1000 * white);
            store(0, grey);
            if (layout_.channels == 4) count_transparency(grey, sample(3) / white);
        }
        pixel += layout_.channels * layout_.sample_bytes;
    }
}

void PictureBuilder::count_transparency(double grey, double alpha) {
    ++(alpha == 0 ? hidden_greys_ : visible_greys_).at(std::lround(255 * grey));
    if (alpha < 1) lost_transparency_ = true;
}

/// Black strokes on a transparent ground are often stored as a picture that is black all over.
void PictureBuilder::refuse_drawing_in_alpha() const {
    const auto ground = std::ranges::max_element(hidden_greys_);
    const int64_t visible =
        std::accumulate(visible_greys_.begin(), visible_greys_.end(), int64_t{0});
    if (*ground == 0 || 4 * visible_greys_.at(ground - hidden_greys_.begin()) <= visible) return;
    throw_input_error(
        "as grey, its drawing would vanish into its transparent ground; save it on an opaque "
        "background");
}

LoadedArray PictureBuilder::finish() {
    refuse_drawing_in_alpha();
    LoadedArray loaded{array_.finish(), Content::picture};
    loaded.is_16_bit_picture = layout_.sample_bytes == 2;
    if (lost_transparency_) loaded.notes.emplace_back("its transparency was ignored");
    return loaded;
}

PictureRows rows_of_pixels(const HostArray& pixels) {
    const int64_t width = pixels.shape()[1];
    const auto fill = [packed = pixels.values<uint32_t>(), width](int64_t y,
                                                                  std::span<uint8_t> samples) {
        auto sample = samples.begin();
        for (const uint32_t pixel : packed.subspan(y * width, width)) {
            for (const int shift : {0, 8, 16}) *sample++ = static_cast<uint8_t>(pixel >> shift);
        }
    };
    return {{pixels.shape()[0], width, 3}, fill};
}

}  // namespace runnel
