#include <array>
#include <cstdio>  // jpeglib.h uses FILE without including it.

#include <jerror.h>
#include <jpeglib.h>

#include "runnel/io/pictures/codec_guard.hpp"
#include "runnel/io/pictures/exif.hpp"
#include "runnel/io/pictures/picture.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

constexpr int quality = 95;

void stop_on_error(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    static_cast<CodecGuard*>(state->client_data)->stop(message.data());
}

/// libjpeg only warns about missing or corrupt data, and paints the rest of the picture grey.
void stop_on_warning(j_common_ptr state, int level) {
    if (level < 0 && state->err->msg_code != JWRN_JFIF_MAJOR) stop_on_error(state);
}

/// Owns libjpeg's state, for reading or for writing.
template <typename State>
struct JpegCodec {
    explicit JpegCodec(const char* meaning_of_errors) : guard(meaning_of_errors) {
        state.err = jpeg_std_error(&errors);
        state.client_data = &guard;
        errors.error_exit = stop_on_error;
        errors.emit_message = stop_on_warning;
    }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

    CodecGuard guard;
    jpeg_error_mgr errors{};
    State state{};
};

struct StreamDestination : jpeg_destination_mgr {
    explicit StreamDestination(std::ostream& stream) : jpeg_destination_mgr{}, output(stream) {
        init_destination = [](j_compress_ptr state) { flush(state, 0); };
        empty_output_buffer = [](j_compress_ptr state) -> boolean {
            flush(state, capacity);
            return TRUE;
        };
        term_destination = [](j_compress_ptr state) {
            flush(state, capacity - state->dest->free_in_buffer);
        };
    }

    static void flush(j_compress_ptr state, size_t count) {
        auto& self = *static_cast<StreamDestination*>(state->dest);
        self.output.write(self.buffer.data(), static_cast<std::streamsize>(count));
        self.next_output_byte = reinterpret_cast<JOCTET*>(self.buffer.data());
        self.free_in_buffer = capacity;
    }

    static constexpr size_t capacity = 4096;
    std::ostream& output;
    std::array<char, capacity> buffer{};
};

/// The picture's EXIF data, or nothing. The signature tells it from XMP, which has the same marker.
std::vector<uint8_t> exif_of(const jpeg_decompress_struct& state) {
    for (auto* marker = state.marker_list; marker != nullptr; marker = marker->next) {
        const std::span<const uint8_t> data(marker->data, marker->data_length);
        const auto [after, unmatched] = std::ranges::mismatch(data, exif_signature);
        if (unmatched == exif_signature.end()) return {after, data.end()};
    }
    return {};
}

}  // namespace

LoadedArray read_jpeg(std::istream& input, const LoadOptions& options) {
    std::vector<uint8_t> file(bytes_left(input));
    input.read(reinterpret_cast<char*>(file.data()), std::ssize(file));

    JpegCodec<jpeg_decompress_struct> codec("it is not a valid JPEG");
    jpeg_decompress_struct& state = codec.state;
    codec.guard.run([&] {
        jpeg_create_decompress(&state);
        jpeg_mem_src(&state, file.data(), file.size());
        jpeg_save_markers(&state, JPEG_APP0 + 1, UINT16_MAX);
        jpeg_read_header(&state, TRUE);
    });
    if (state.out_color_space != JCS_GRAYSCALE && state.out_color_space != JCS_RGB) {
        throw_input_error("it is a CMYK picture; save it as RGB or grey");
    }
    const PictureLayout layout{state.image_height, state.image_width, state.num_components};
    // Huffman coding spends at least a bit on each block of 64 pixels.
    if (state.arith_code == FALSE && layout.height * layout.width / 64 > 8 * std::ssize(file)) {
        throw_input_error("it is cut off, or its header claims too many pixels");
    }

    const std::vector<uint8_t> exif = exif_of(state);
    PictureBuilder picture(layout, options);
    std::vector<uint8_t> row(layout.row_bytes());
    JSAMPROW samples = row.data();
    codec.guard.run([&] { jpeg_start_decompress(&state); });
    for (int64_t y = 0; y < layout.height; ++y) {
        codec.guard.run([&] { jpeg_read_scanlines(&state, &samples, 1); });
        picture.add_row(row, y);
    }
    codec.guard.run([&] { jpeg_finish_decompress(&state); });
    LoadedArray loaded = picture.finish();
    if (!exif.empty()) loaded.array = upright(std::move(loaded.array), exif);
    return loaded;
}

void write_jpeg(std::ostream& output, const PictureRows& rows) {
    const PictureLayout& layout = rows.layout;
    StreamDestination destination(output);
    JpegCodec<jpeg_compress_struct> codec("it cannot be written as a JPEG");
    jpeg_compress_struct& state = codec.state;
    codec.guard.run([&] {
        jpeg_create_compress(&state);
        state.dest = &destination;
        state.image_height = layout.height;
        state.image_width = layout.width;
        state.input_components = static_cast<int>(layout.channels);
        state.in_color_space = layout.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&state);
        jpeg_set_quality(&state, quality, TRUE);
        // Colour at full resolution: one cell of a simulation is often one pixel.
        state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&state, TRUE);
    });
    std::vector<uint8_t> row(layout.row_bytes());
    JSAMPROW samples = row.data();
    for (int64_t y = 0; y < layout.height; ++y) {
        rows.fill(y, row);
        codec.guard.run([&] { jpeg_write_scanlines(&state, &samples, 1); });
    }
    codec.guard.run([&] { jpeg_finish_compress(&state); });
}

}  // namespace runnel
