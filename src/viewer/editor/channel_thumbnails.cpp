#include "viewer/editor/channel_thumbnails.hpp"

#include <algorithm>

#include "runnel/compute/transfer.hpp"
#include "runnel/io/array_file.hpp"
#include "viewer/ui/window.hpp"

namespace runnel::viewer {
namespace {

/// Enough for a slot at 200%.
constexpr int64_t thumbnail_side = 80;
/// Each pixel is the mean of this many by this many samples.
constexpr int64_t thumbnail_samples = 4;

HostArray thumbnail_of(const HostArray& picture) {
    const Shape& shape = picture.shape();
    const int64_t channels = shape.size() > 2 ? shape[2] : 1;
    const int64_t side = std::min(shape[0], shape[1]);
    const auto sampled = [&](size_t axis, int64_t pixel, int64_t sample) {
        return (shape[axis] - side) / 2 +
               (pixel * thumbnail_samples + sample) * side / (thumbnail_side * thumbnail_samples);
    };
    const float* values = picture.values<float>().data();
    HostArray pixels(DType::uint32, {thumbnail_side, thumbnail_side});
    int64_t at = 0;
    for (uint32_t& pixel : pixels.values<uint32_t>()) {
        std::array<float, 3> mean{};
        constexpr int64_t samples = thumbnail_samples * thumbnail_samples;
        for (int64_t sample = 0; sample < samples; ++sample) {
            const int64_t y = sampled(0, at / thumbnail_side, sample / thumbnail_samples);
            const int64_t x = sampled(1, at % thumbnail_side, sample % thumbnail_samples);
            const float* source = values + (y * shape[1] + x) * channels;
            for (size_t part = 0; part < mean.size(); ++part)
                mean[part] += source[channels < 3 ? 0 : part] / samples;
        }
        pixel = ImGui::ColorConvertFloat4ToU32({mean[0], mean[1], mean[2], 1});
        ++at;
    }
    return pixels;
}

std::optional<HostArray> read_thumbnail(const std::string& file) {
    try {
        const LoadedArray loaded = load_array(file, {.dtype = DType::float32});
        if (loaded.content == Content::picture) return thumbnail_of(loaded.array);
    } catch (const std::exception&) {
        // Loading the shader reports what is wrong with the file.
    }
    return std::nullopt;
}

}  // namespace

bool ChannelThumbnail::draw(Device& device, const std::string& file, const Box& box) {
    if (pixels_.valid()) {
        if (pixels_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        if (const std::optional<HostArray> pixels = pixels_.get())
            picture_.emplace().set(device, upload(device, *pixels), true);
    }
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(file, ignored);
    if (file != file_ || written != written_) {
        file_ = file;
        written_ = written;
        picture_.reset();
        std::promise<std::optional<HostArray>> promise;
        pixels_ = promise.get_future();
        reader_ = std::jthread([file, promise = std::move(promise)]() mutable {
            promise.set_value(read_thumbnail(file));
            Window::wake();
        });
    }
    if (picture_) picture_->draw(box);
    return picture_.has_value();
}

}  // namespace runnel::viewer
