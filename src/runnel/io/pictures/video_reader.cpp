#include "runnel/io/pictures/video_reader.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr int64_t max_video_side = 16384;
/// A higher rate is only the unit of a file's timestamps.
constexpr double max_video_rate = 240;
/// About a year. It keeps the counts of frames and samples far from overflow.
constexpr double max_media_seconds = 3e7;
/// Decoding this far ahead is quicker than starting ffmpeg again.
constexpr double max_seconds_skipped = 2;

using ProbeEntries = std::map<std::string, std::string, std::less<>>;
using EntryVisitor = std::function<void(std::string_view key, std::string_view value)>;

/// Visits what ffprobe says of the first stream of a kind, "v" or "a".
void visit_probe(const std::filesystem::path& path, const std::string& kind,
                 const std::string& entries, const EntryVisitor& visit) {
    Ffmpeg probe(Ffmpeg::Reader::ffprobe, path,
                 {"-select_streams", kind + ":0", "-show_entries", entries, "-of", "default=nw=1"},
                 {});
    std::string line;
    std::array<char, 4096> block{};
    while (const size_t count = probe.receive(std::as_writable_bytes(std::span(block)))) {
        for (const char letter : std::string_view(block.data(), count)) {
            line += letter;
            if (letter != '\n') continue;
            const std::vector<std::string_view> sides = split(trim(line), '=');
            if (sides.size() == 2 && sides[1] != "N/A") visit(sides[0], sides[1]);
            line.clear();
        }
    }
    if (probe.wait()) return;
    throw_input_error("{} is damaged, or is no video or audio in a format that channels play",
                      path.string());
}

/// Where the stream and the file both have an entry, the stream's is kept.
ProbeEntries probe_stream(const std::filesystem::path& path, const std::string& kind) {
    ProbeEntries found;
    visit_probe(path, kind,
                "stream=index,width,height,r_frame_rate,avg_frame_rate,start_time,duration"
                ":stream_side_data=rotation:format=duration",
                [&](std::string_view key, std::string_view value) { found.emplace(key, value); });
    if (!found.contains("index"))
        throw_input_error("{} has no {}", path.string(), kind == "v" ? "video" : "audio");
    return found;
}

double probed_number(const ProbeEntries& entries, std::string_view key) {
    const auto found = entries.find(key);
    return found == entries.end() ? 0 : parse_number(found->second).value_or(0);
}

double probed_seconds(const std::filesystem::path& path, const std::string& kind,
                      const ProbeEntries& entries) {
    double seconds = probed_number(entries, "duration");
    // A browser's recording states no length, so its packets must tell.
    if (seconds <= 0) {
        double packet_time = 0;
        visit_probe(path, kind, "packet=pts_time,duration_time",
                    [&](std::string_view key, std::string_view value) {
                        const double number = parse_number(value).value_or(0);
                        packet_time = key == "pts_time" ? number : packet_time + number;
                        seconds = std::max(seconds, packet_time);
                    });
        seconds -= probed_number(entries, "start_time");
    }
    if (seconds >= 0 && seconds <= max_media_seconds) return seconds;
    throw_input_error("{} is damaged: it claims to last {} seconds", path.string(), seconds);
}

/// Frames, and the seconds that they take.
std::pair<int64_t, int64_t> probed_rate(const ProbeEntries& entries) {
    for (const char* key : {"r_frame_rate", "avg_frame_rate"}) {
        if (!entries.contains(key)) continue;
        const std::vector<std::string_view> parts = split(entries.at(key), '/');
        const auto frames = as_integer(parse_number(parts.front()), 1, INT32_MAX);
        const auto seconds = as_integer(parse_number(parts.back()), 1, INT32_MAX);
        if (frames && seconds &&
            static_cast<double>(*frames) <= max_video_rate * static_cast<double>(*seconds))
            return {*frames, *seconds};
    }
    return {60, 1};
}

}  // namespace

VideoFile probe_video(const std::filesystem::path& path) {
    const ProbeEntries entries = probe_stream(path, "v");
    auto width = as_integer(probed_number(entries, "width"), 1, max_video_side);
    auto height = as_integer(probed_number(entries, "height"), 1, max_video_side);
    if (std::lround(probed_number(entries, "rotation") / 90) % 2 != 0) std::swap(width, height);
    if (!width || !height) {
        throw_input_error("{}: a video's sides must be from 1 to {} pixels", path.string(),
                          max_video_side);
    }
    const auto [frames, seconds] = probed_rate(entries);
    VideoFile file{path, static_cast<int>(*width), static_cast<int>(*height), frames, seconds};
    file.frames =
        std::max<int64_t>(1, std::llround(probed_seconds(path, "v", entries) * file.rate()));
    file.start = probed_number(entries, "start_time");
    return file;
}

AudioFile probe_audio(const std::filesystem::path& path) {
    const double seconds = probed_seconds(path, "a", probe_stream(path, "a"));
    if (seconds == 0) throw_input_error("{} has no audio", path.string());
    return {path, seconds};
}

VideoReader::VideoReader(VideoFile file, bool bottom_row_first)
    : file_(std::move(file)),
      bottom_row_first_(bottom_row_first),
      pixels_(DType::uint8, {file_.height, file_.width, 4}) {}

// The filters see the file's own timestamps, so a frame is the same wherever decoding began. They
// hold the first frame, which may be late, and the last, since a file's sound may outlast it.
void VideoReader::seek(int64_t index) {
    const std::string rate = format_text("{}/{}", file_.rate_frames, file_.rate_seconds);
    std::vector<std::string> input{"-copyts"};
    const double time = static_cast<double>(index) / file_.rate();
    const bool seeks = time > max_seconds_skipped;
    if (seeks) {
        input.insert(input.end(), {"-noaccurate_seek", "-seek_timestamp", "1", "-ss",
                                   format_text("{:.6f}", file_.start + time)});
    }
    const std::string filters = format_text(
        "setpts=PTS-({:.6f})/TB,fps={}{},tpad=stop=-1:stop_mode=clone,trim=start_pts={},"
        "setpts=PTS-STARTPTS,scale={}:{},format=rgba{}",
        file_.start, rate, seeks ? "" : ":start_time=0", index, file_.width, file_.height,
        bottom_row_first_ ? ",vflip" : "");
    decoder_ =
        std::make_unique<Ffmpeg>(Ffmpeg::Reader::ffmpeg, file_.path, input,
                                 std::vector<std::string>{"-map", "0:v:0", "-vf", filters, "-r",
                                                          rate, "-f", "rawvideo", "pipe:1"});
    next_ = index;
}

const HostArray& VideoReader::frame(int64_t index) {
    if (!decoder_ || index < next_ - 1 ||
        static_cast<double>(index - next_) > max_seconds_skipped * file_.rate()) {
        seek(index);
    }
    for (; next_ <= index; ++next_) {
        if (decoder_->receive(pixels_.bytes()) == pixels_.bytes().size()) continue;
        decoder_.reset();
        throw_run_error("{}: ffmpeg could not decode its frame {}", file_.path.string(), next_);
    }
    return pixels_;
}

AudioPart::AudioPart(const AudioFile& file, int sample_rate, int64_t first_second, int64_t seconds)
    : path_(file.path), samples_(seconds * sample_rate) {
    std::vector<std::string> input;
    if (first_second > 0) input = {"-ss", std::to_string(first_second)};
    // Without the maximum, two equal channels would mix to more than either.
    const std::string filters = format_text(
        "aresample={}:rematrix_maxval=1,aformat=sample_fmts=flt:channel_layouts=mono,"
        "atrim=end_sample={}",
        sample_rate, samples_.size());
    decoder_ = std::make_unique<Ffmpeg>(
        Ffmpeg::Reader::ffmpeg, path_, input,
        std::vector<std::string>{"-map", "0:a:0", "-af", filters, "-f", "f32le", "pipe:1"});
}

const std::vector<float>& AudioPart::samples() {
    if (!decoder_) return samples_;
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(samples_));
    if (decoder_->receive(bytes) < bytes.size() && !decoder_->wait())
        throw_run_error("{}: ffmpeg could not decode its audio", path_.string());
    decoder_.reset();
    return samples_;
}

}  // namespace runnel
