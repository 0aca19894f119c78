#include "runnel/io/pictures/video.hpp"

#include <map>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/pictures/gif_comment.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel {
namespace {

std::string container_of(const std::filesystem::path& path) {
    static const std::map<std::string, std::string> containers{
        {".mp4", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"}, {".gif", "gif"}};
    const auto found = containers.find(lower_case(path.extension().string()));
    if (found == containers.end()) {
        throw_input_error("{}: a video's extension must be .mp4, .mov, .mkv, .webm or .gif",
                          path.string());
    }
    return found->second;
}

/// A GIF times its frames in hundredths of a second.
constexpr int64_t max_gif_rate = 100;

std::vector<std::string> encoder_arguments(const std::filesystem::path& path, int width, int height,
                                           double frames_a_second, const PendingFile& output) {
    const std::string container = container_of(path);
    if (container == "gif" && frames_a_second > max_gif_rate) {
        throw_input_error("{}: a GIF has at most {} frames a second", path.string(), max_gif_rate);
    }
    std::vector<std::string> words{"-f",
                                   "rawvideo",
                                   "-pixel_format",
                                   "rgb0",
                                   "-video_size",
                                   format_text("{}x{}", width, height),
                                   "-framerate",
                                   format_text("{}", frames_a_second),
                                   "-i",
                                   "pipe:0"};
    if (container != "gif") {
        // Players need 4:2:0 chroma subsampling, and that needs even sides.
        words.insert(words.end(), {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"});
        // Without B-frames no frame depends on a later one, so `keep_frames` can cut anywhere.
        words.insert(words.end(), {"-bf", "0"});
    }
    words.insert(words.end(), {"-f", container, local_url(output.temporary())});
    return words;
}

}  // namespace

void check_video_output(const std::filesystem::path& path) {
    container_of(path);
    check_writable(path);
}

std::string video_comment(const std::filesystem::path& path) {
    const std::string container = container_of(path);
    if (container == "gif") return last_gif_comment(path);
    const PendingFile listing(path);
    Ffmpeg(path, {"-loglevel", "quiet", "-f", container, "-i", local_url(path), "-f", "ffmetadata",
                  local_url(listing.temporary())})
        .wait();
    constexpr std::string_view key = "comment=";
    const std::string tags = read_file(listing.temporary());
    for (const std::string_view line : split(tags, '\n')) {
        if (lower_case(line).starts_with(key)) return std::string(line.substr(key.size()));
    }
    return {};
}

Video::Video(const std::filesystem::path& path, int width, int height, double frames_a_second)
    : path_(path),
      shape_{height, width},
      added_(path),
      encoder_(path, encoder_arguments(path, width, height, frames_a_second, added_)) {}

bool Video::keep_frames(int64_t count) {
    const std::string container = container_of(path_);
    PendingFile kept(path_);
    Ffmpeg cutter(path_, {"-f", container, "-i", local_url(path_), "-c", "copy", "-frames:v",
                          std::to_string(count), "-f", container, local_url(kept.temporary())});
    if (!cutter.wait()) return false;
    kept_.emplace(std::move(kept));
    return true;
}

void Video::add(const HostArray& pixels) {
    if (pixels.shape() != shape_ || pixels.dtype() != DType::uint32) {
        throw_input_error("{}: its frames are {}, not {}", path_.string(), describe(shape_),
                          describe(pixels.shape()));
    }
    encoder_.send(pixels.bytes());
    has_added_ = true;
}

PendingFile Video::finish(const std::string& comment) {
    if (has_added_) encoder_.finish();
    if (!kept_ && comment.empty()) {
        added_.sync();
        return std::move(added_);
    }
    std::string parts;
    if (kept_) parts += format_text("file {}\n", local_url(kept_->temporary()));
    if (has_added_) parts += format_text("file {}\n", local_url(added_.temporary()));
    const std::string container = container_of(path_);
    PendingFile joined(path_);
    Ffmpeg joiner(path_, {"-f", "concat", "-safe", "0", "-protocol_whitelist", "file,pipe", "-i",
                          "pipe:0", "-c", "copy", "-metadata", "comment=" + comment, "-f",
                          container, local_url(joined.temporary())});
    joiner.send(std::as_bytes(std::span(parts)));
    joiner.finish();
    if (container == "gif" && !append_gif_comment(joined.temporary(), comment)) {
        throw_run_error("{}: writing it failed", path_.string());
    }
    joined.sync();
    return joined;
}

}  // namespace runnel
