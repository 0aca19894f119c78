#pragma once

#include <optional>

#include "runnel/core/host_array.hpp"
#include "runnel/io/pictures/ffmpeg.hpp"
#include "runnel/io/streams/file.hpp"

namespace runnel {

/// Refuses a path that is unwritable, or names no video format.
void check_video_output(const std::filesystem::path& path);

/// The comment that `Video::finish` stored. Empty if there is none, or the file is no video.
std::string video_comment(const std::filesystem::path& path);

/// A video that the program `ffmpeg` encodes as its frames come. It appears whole or not at all.
class Video {
public:
    /// The extension chooses the format. Throws for an unknown one, a bad path or no ffmpeg.
    Video(const std::filesystem::path& path, int width, int height, double frames_a_second);

    /// Starts with the first `count` frames of the video that is at the path now, which are not
    /// encoded again. A Video of the same size and rate must have written it. False if it is
    /// damaged.
    bool keep_frames(int64_t count);
    /// Adds a frame of the video's size, as packed pixels like those of `stage_picture`.
    void add(const HostArray& pixels);
    /// Waits for the encoder. The comment is one line, without `=`, `;`, `#` or a backslash.
    PendingFile finish(const std::string& comment = {});

private:
    std::filesystem::path path_;
    Shape shape_;
    std::optional<PendingFile> kept_;
    PendingFile added_;
    bool has_added_ = false;
    Ffmpeg encoder_;
};

}  // namespace runnel
