#pragma once

#include <array>
#include <functional>
#include <iosfwd>
#include <span>

#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/arrays/loaded_array.hpp"

namespace runnel {

/// A codec's samples: grey, RGB or RGBA, of 8 bits or of 16 with the high byte first.
struct PictureLayout {
    int64_t height = 0;
    int64_t width = 0;
    int64_t channels = 0;
    int64_t sample_bytes = 1;

    int64_t row_bytes() const { return width * channels * sample_bytes; }
};

/// Turns decoded rows into an array of values from 0 to 1.
class PictureBuilder {
public:
    PictureBuilder(const PictureLayout& layout, const LoadOptions& options);

    /// Adds a decoded row. An interlaced one holds only every `x_step`th pixel from `first_x`.
    void add_row(std::span<const uint8_t> samples, int64_t y, int64_t first_x = 0,
                 int64_t x_step = 1);
    LoadedArray finish();

private:
    void count_transparency(double grey, double alpha);
    void refuse_drawing_in_alpha() const;

    PictureLayout layout_;
    int64_t kept_channels_;
    ArrayBuilder array_;
    bool lost_transparency_ = false;
    /// Histograms of grey levels, for the fully transparent pixels and for the others.
    std::array<int64_t, 256> hidden_greys_{};
    std::array<int64_t, 256> visible_greys_{};
};

/// Rows for a codec to write, made as they are asked for.
struct PictureRows {
    PictureLayout layout;
    std::function<void(int64_t y, std::span<uint8_t> samples)> fill;
};

/// Floats go from black at 0 to white at 1, as do integers that are all 0 or 1. Other integers are
/// the levels themselves, and get `max_bits` if they need them. Refuses values that do not fit. The
/// result refers to `array`, as the next one does to `pixels`.
PictureRows rows_of_array(const HostArray& array, int min_bits, int max_bits);
/// The rows of packed uint32 pixels, which have red in the lowest byte.
PictureRows rows_of_pixels(const HostArray& pixels);

LoadedArray read_png(std::istream& input, const LoadOptions& options);
void write_png(std::ostream& output, const PictureRows& rows);

LoadedArray read_jpeg(std::istream& input, const LoadOptions& options);
void write_jpeg(std::ostream& output, const PictureRows& rows);

}  // namespace runnel
