#pragma once

#include <memory>

#include "runnel/core/host_array.hpp"
#include "runnel/io/pictures/ffmpeg.hpp"

namespace runnel {

/// A file's first video stream, as frames at a constant rate.
struct VideoFile {
    std::filesystem::path path;
    /// As a player shows it, after any rotation.
    int width = 0;
    int height = 0;
    /// The rate is `rate_frames` in `rate_seconds`.
    int64_t rate_frames = 0;
    int64_t rate_seconds = 1;
    int64_t frames = 0;
    /// The timestamp of the first frame, in seconds.
    double start = 0;

    double rate() const {
        return static_cast<double>(rate_frames) / static_cast<double>(rate_seconds);
    }
};

/// A file's first audio stream.
struct AudioFile {
    std::filesystem::path path;
    double seconds = 0;
};

/// These ask ffprobe. A file with no such stream is an InputError.
VideoFile probe_video(const std::filesystem::path& path);
AudioFile probe_audio(const std::filesystem::path& path);

/// Decodes a video's frames in any order, and fastest in their own. It holds only one.
class VideoReader {
public:
    VideoReader(VideoFile file, bool bottom_row_first);

    /// Height by width by 4 bytes. The result lasts until the next call.
    const HostArray& frame(int64_t index);

private:
    void seek(int64_t index);

    VideoFile file_;
    bool bottom_row_first_;
    HostArray pixels_;
    std::unique_ptr<Ffmpeg> decoder_;
    /// The frame that the decoder gives next. `pixels_` has the one before it.
    int64_t next_ = 0;
};

/// Some whole seconds of a file's sound, mixed to one channel. They start to decode at once.
class AudioPart {
public:
    AudioPart(const AudioFile& file, int sample_rate, int64_t first_second, int64_t seconds);

    /// Waits for the decoder. Samples past the file's end are 0.
    const std::vector<float>& samples();

private:
    std::filesystem::path path_;
    std::unique_ptr<Ffmpeg> decoder_;
    std::vector<float> samples_;
};

}  // namespace runnel
