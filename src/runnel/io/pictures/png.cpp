#include <png.h>

#include "runnel/io/pictures/codec_guard.hpp"
#include "runnel/io/pictures/exif.hpp"
#include "runnel/io/pictures/picture.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

constexpr int64_t deflate_best_ratio = 1032;

void stop_on_error(png_structp png, const char* message) {
    static_cast<CodecGuard*>(png_get_error_ptr(png))->stop(message);
}

void ignore_warning(png_structp, const char*) {}

void read_from_stream(png_structp png, png_bytep bytes, size_t count) {
    auto& input = *static_cast<std::istream*>(png_get_io_ptr(png));
    if (!input.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count))) {
        png_error(png, "it is cut off");
    }
}

void write_to_stream(png_structp png, png_bytep bytes, size_t count) {
    static_cast<std::ostream*>(png_get_io_ptr(png))
        ->write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count));
}

/// Owns libpng's state, for reading or for writing.
class PngCodec {
public:
    explicit PngCodec(bool reading)
        : guard(reading ? "it is not a valid PNG" : "it cannot be written as a PNG"),
          png((reading ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, &guard, stop_on_error, ignore_warning)),
          info(png_create_info_struct(png)),
          reading_(reading) {
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngCodec(const PngCodec&) = delete;
    PngCodec& operator=(const PngCodec&) = delete;

    ~PngCodec() {
        if (reading_) {
            png_destroy_read_struct(&png, &info, nullptr);
        } else {
            png_destroy_write_struct(&png, &info);
        }
    }

    CodecGuard guard;
    png_structp png;
    png_infop info;

private:
    bool reading_;
};

PictureLayout start_reading(PngCodec& codec, std::istream& input) {
    png_structp png = codec.png;
    png_infop info = codec.info;
    const int64_t file_bytes = bytes_left(input);
    codec.guard.run([&] {
        png_set_read_fn(png, &input, read_from_stream);
        // Any flaw in the pixels is an error; colour profiles and text are skipped unparsed.
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        png_set_benign_errors(png, 0);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                                    reinterpret_cast<png_const_bytep>("eXIf"), 1);
        png_set_chunk_malloc_max(png, file_bytes);
        png_read_info(png, info);
        if (static_cast<int64_t>(png_get_rowbytes(png, info)) >
            deflate_best_ratio * file_bytes / png_get_image_height(png, info)) {
            png_error(png, "it is cut off, or its header claims too many pixels");
        }
        png_set_expand(png);
        if ((png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0 ||
            png_get_valid(png, info, PNG_INFO_tRNS) != 0) {
            png_set_gray_to_rgb(png);
        }
        png_read_update_info(png, info);
    });
    return {png_get_image_height(png, info), png_get_image_width(png, info),
            png_get_channels(png, info), png_get_bit_depth(png, info) / 8};
}

}  // namespace

LoadedArray read_png(std::istream& input, const LoadOptions& options) {
    PngCodec codec(true);
    const PictureLayout layout = start_reading(codec, input);
    PictureBuilder picture(layout, options);
    std::vector<uint8_t> row(layout.row_bytes());
    const auto read_pass = [&](int64_t first_y, int64_t y_step, int64_t first_x, int64_t x_step) {
        for (int64_t y = first_y; y < layout.height && first_x < layout.width; y += y_step) {
            codec.guard.run([&] { png_read_row(codec.png, row.data(), nullptr); });
            picture.add_row(row, y, first_x, x_step);
        }
    };
    if (png_get_interlace_type(codec.png, codec.info) == PNG_INTERLACE_NONE) {
        read_pass(0, 1, 0, 1);
    } else {
        // libpng's own de-interlacing would need a second copy of the whole picture.
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
            read_pass(PNG_PASS_START_ROW(pass), PNG_PASS_ROW_OFFSET(pass), PNG_PASS_START_COL(pass),
                      PNG_PASS_COL_OFFSET(pass));
        }
    }
    codec.guard.run([&] { png_read_end(codec.png, codec.info); });
    LoadedArray loaded = picture.finish();
    png_unknown_chunkp exif = nullptr;
    if (png_get_unknown_chunks(codec.png, codec.info, &exif) > 0)
        loaded.array = upright(std::move(loaded.array), {exif->data, exif->size});
    return loaded;
}

void write_png(std::ostream& output, const PictureRows& rows) {
    const PictureLayout& layout = rows.layout;
    const int color = layout.channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA;
    PngCodec codec(false);
    codec.guard.run([&] {
        png_set_write_fn(codec.png, &output, write_to_stream, [](png_structp) {});
        png_set_IHDR(codec.png, codec.info, layout.width, layout.height,
                     static_cast<int>(8 * layout.sample_bytes),
                     layout.channels == 1 ? PNG_COLOR_TYPE_GRAY : color, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(codec.png, codec.info);
    });
    std::vector<uint8_t> row(layout.row_bytes());
    for (int64_t y = 0; y < layout.height; ++y) {
        rows.fill(y, row);
        codec.guard.run([&] { png_write_row(codec.png, row.data()); });
    }
    codec.guard.run([&] { png_write_end(codec.png, nullptr); });
}

}  // namespace runnel
