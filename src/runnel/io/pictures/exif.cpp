#include "runnel/io/pictures/exif.hpp"

#include <libexif/exif-data.h>

namespace runnel {
namespace {

/// The EXIF orientation tag, from 1 (upright, and the default) to 8.
int exif_orientation(std::span<const uint8_t> exif) {
    std::vector<uint8_t> block(exif_signature.size() + exif.size());
    std::ranges::copy(exif, std::ranges::copy(exif_signature, block.begin()).out);
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
        exif_data_new_from_data(block.data(), block.size()), exif_data_unref);
    if (!data) throw std::bad_alloc();
    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

HostArray upright(HostArray picture, std::span<const uint8_t> exif) {
    const int orientation = exif_orientation(exif);
    if (orientation < 2 || orientation > 8) return picture;
    const bool swaps_axes = orientation >= 5;
    const bool reverses_rows =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const bool reverses_columns = orientation == 2 || orientation == 3 || orientation >= 7;

    Shape shape = picture.shape();
    const int64_t height = shape[0];
    const int64_t width = shape[1];
    if (swaps_axes) std::swap(shape[0], shape[1]);
    HostArray turned(picture.dtype(), shape);
    const int64_t pixel_bytes = std::ssize(picture.bytes()) / (height * width);
    for (int64_t y = 0; y < height; ++y) {
        for (int64_t x = 0; x < width; ++x) {
            const int64_t row = reverses_rows ? height - 1 - y : y;
            const int64_t column = reverses_columns ? width - 1 - x : x;
            const int64_t index = swaps_axes ? column * height + row : row * width + column;
            std::copy_n(&picture.bytes()[(y * width + x) * pixel_bytes], pixel_bytes,
                        &turned.bytes()[index * pixel_bytes]);
        }
    }
    return turned;
}

}  // namespace runnel
