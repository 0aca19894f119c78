#include "runnel/sketch/shadertoy/channel_media.hpp"

#include <cmath>
#include <cstring>
#include <sstream>

#include "runnel/io/formats/formats.hpp"
#include "runnel/io/pictures/picture.hpp"
#include "runnel/io/pictures/video_reader.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

/// A frame's time is a rounded sum, which may fall just short of the video frame that it means.
constexpr double media_time_slack = 1e-7;
/// The least that OpenGL 4.3 allows.
constexpr int64_t max_volume_side = 2048;

/// Mirrors each layer's rows. A cube's top and bottom faces then change places, as on the site.
void flip_texels(HostArray& texels, const TextureExtent& extent) {
    const std::span<float> values = texels.values<float>();
    const size_t layer = values.size() / extent.layers();
    const size_t row = layer / extent.height;
    for (size_t first = 0; first < values.size(); first += layer) {
        for (size_t y = 0; y < static_cast<size_t>(extent.height) / 2; ++y) {
            std::ranges::swap_ranges(values.subspan(first + y * row, row),
                                     values.subspan(first + layer - (y + 1) * row, row));
        }
    }
    if (extent.shape == TextureShape::cube)
        std::ranges::swap_ranges(values.subspan(2 * layer, layer),
                                 values.subspan(3 * layer, layer));
}

void decode_srgb(HostArray& texels) {
    const std::span<float> values = texels.values<float>();
    for (size_t at = 0; at < values.size(); ++at) {
        if (at % 4 == 3) continue;
        float& value = values[at];
        value = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
    }
}

/// Gives each texel four components. Those that it lacks are 0, and alpha is 1. A picture's lone
/// component is grey.
HostArray as_rgba(const HostArray& texels, size_t components, bool is_picture) {
    const std::span<const float> from = texels.values<float>();
    const size_t count = from.size() / components;
    HostArray result(DType::float32, {static_cast<int64_t>(count), 4});
    float* to = result.values<float>().data();
    for (size_t texel = 0; texel < count; ++texel, to += 4) {
        to[3] = 1;
        std::memcpy(to, &from[texel * components], components * sizeof(float));
        if (is_picture && components == 1) to[1] = to[2] = to[0];
    }
    return result;
}

/// The site's format: "BIN", a zero, three 32-bit sides, a byte for the count of components, one
/// for the layout, and 16 bits that are 0 for bytes or 10 for floats.
HostArray read_site_volume(const std::string& bytes) {
    struct Header {
        std::array<char, 4> signature;
        std::array<uint32_t, 3> sides;
        uint8_t components;
        uint8_t layout;
        uint16_t format;
    } header{};
    if (bytes.size() < sizeof header || !bytes.starts_with("BIN"))
        throw_input_error("a volume is a .bin file from Shadertoy, or an .npy file");
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.format != 0 && header.format != 10)
        throw_input_error("its format {} is neither 0, for bytes, nor 10, for floats",
                          header.format);
    const DType dtype = header.format == 0 ? DType::uint8 : DType::float32;
    const Shape shape{header.sides[2], header.sides[1], header.sides[0], header.components};
    if (std::cmp_less((bytes.size() - sizeof header) / size_of(dtype), element_count(shape)))
        throw_input_error("it is too short for its {} values", describe(shape));
    HostArray values(dtype, shape);
    std::ranges::copy(std::as_bytes(std::span(bytes)).subspan(sizeof header, values.bytes().size()),
                      values.bytes().begin());
    return values;
}

/// Integers of 8 and 16 bits without a sign are levels from 0 to 1, as in a picture.
HostArray as_levels(HostArray values) {
    const DType dtype = values.dtype();
    values = convert(std::move(values), DType::float32);
    if (dtype != DType::uint8 && dtype != DType::uint16) return values;
    for (float& value : values.values<float>()) value /= dtype == DType::uint8 ? 255.0F : 65535.0F;
    return values;
}

std::function<HostArray()> maker_of(HostArray texels) {
    return [kept = std::make_shared<const HostArray>(std::move(texels))] { return *kept; };
}

}  // namespace

double ChannelMedia::time_at(double shader_time) const {
    if (duration == 0) return 0;
    if (duration == endless) return shader_time;
    const double loops = std::floor((shader_time + media_time_slack) / duration);
    return std::clamp(shader_time - loops * duration, 0.0, duration);
}

ChannelMedia still_media(const TextureExtent& extent, ChannelMedia::Format format, PictureUse use,
                         std::function<HostArray()> make) {
    const auto open = [=, make_texels = std::move(make)]() -> ChannelMedia::Player {
        return [=, texels = std::optional<HostArray>(),
                is_given = false](double) mutable -> const HostArray* {
            texels.reset();
            if (std::exchange(is_given, true)) return nullptr;
            HostArray& made = texels.emplace(make_texels());
            if (use.vflip) flip_texels(made, extent);
            if (use.srgb && format == ChannelMedia::Format::rgba) decode_srgb(made);
            return &made;
        };
    };
    return {extent, format, 0, open};
}

HostArray decode_picture(const std::string& bytes, const std::string& path) {
    return naming_file(path, [&] {
        const bool is_png = bytes.starts_with("\x89PNG");
        if (!is_png && !bytes.starts_with("\xFF\xD8"))
            throw_input_error("it is not a PNG or JPEG picture");
        std::istringstream input(bytes);
        const HostArray pixels =
            (is_png ? read_png : read_jpeg)(input, {.dtype = DType::float32}).array;
        const Shape& shape = pixels.shape();
        HostArray result = as_rgba(pixels, shape.size() == 2 ? 1 : shape[2], true);
        result.reshape({shape[0], shape[1], 4});
        return result;
    });
}

ChannelMedia cube_map_media(const std::vector<HostArray>& faces, PictureUse use) {
    const int64_t side = faces.front().shape()[0];
    HostArray texels(DType::float32, {std::ssize(faces), side, side, 4});
    auto next = texels.bytes().begin();
    for (const HostArray& face : faces) {
        if (face.shape() != Shape{side, side, 4}) {
            throw_input_error(
                "a cube map's faces are squares of one size, and one is {}x{}, not "
                "{}x{}",
                face.shape()[1], face.shape()[0], side, side);
        }
        next = std::ranges::copy(face.bytes(), next).out;
    }
    return still_media({TextureShape::cube, static_cast<int>(side), static_cast<int>(side)},
                       ChannelMedia::Format::rgba, use, maker_of(std::move(texels)));
}

ChannelMedia volume_media(const std::string& bytes, const std::string& path) {
    return naming_file(path, [&] {
        HostArray texels =
            as_levels(bytes.starts_with("\x93NUMPY")
                          ? open_npy(std::make_shared<std::istringstream>(bytes)).load({}).array
                          : read_site_volume(bytes));
        Shape shape = texels.shape();
        if (shape.size() == 3) shape.push_back(1);
        if (shape.size() != 4 || shape[3] > 4 || texels.size() == 0 ||
            std::ranges::max(shape) > max_volume_side) {
            throw_input_error(
                "a volume has three axes of 1 to {} cells, and up to 4 components; this is {}",
                max_volume_side, describe(texels.shape()));
        }
        const bool is_red = shape[3] == 1;
        return still_media({TextureShape::volume, static_cast<int>(shape[2]),
                            static_cast<int>(shape[1]), static_cast<int>(shape[0])},
                           is_red ? ChannelMedia::Format::red : ChannelMedia::Format::rgba, {},
                           maker_of(is_red ? std::move(texels) : as_rgba(texels, shape[3], false)));
    });
}

ChannelMedia video_media(const std::filesystem::path& path, bool vflip) {
    const VideoFile file = probe_video(path);
    const auto open = [file, vflip]() -> ChannelMedia::Player {
        return [file, reader = std::make_shared<VideoReader>(file, vflip),
                shown = int64_t{-1}](double time) mutable -> const HostArray* {
            const int64_t index = std::min(
                static_cast<int64_t>((time + media_time_slack) * file.rate()), file.frames - 1);
            if (index == shown) return nullptr;
            const HostArray& pixels = reader->frame(index);
            shown = index;
            return &pixels;
        };
    };
    return {{TextureShape::flat, file.width, file.height},
            ChannelMedia::Format::rgba_bytes,
            static_cast<double>(file.frames) / file.rate(),
            open};
}

}  // namespace runnel
