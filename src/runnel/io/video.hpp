#pragma once

#include <sys/types.h>

#include "runnel/core/host_array.hpp"
#include "runnel/io/file.hpp"

namespace runnel {

/// Refuses a path that is unwritable, or names no video format.
void check_video_output(const std::filesystem::path& path);

/// A video that the program `ffmpeg` encodes as its frames come. It appears whole or not at all.
class Video {
public:
    /// The extension chooses the format. Refuses it, the path, or a missing ffmpeg.
    Video(const std::filesystem::path& path, int width, int height, int64_t frames_a_second);
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();

    /// Pixels as `stage_picture` takes them, of the video's size.
    void add(const HostArray& pixels);
    /// Waits for the encoder.
    PendingFile finish();

private:
    /// False if the encoder failed.
    bool wait();
    [[noreturn]] void encoder_failed() const;

    std::filesystem::path path_;
    Shape shape_;
    PendingFile file_;
    int frames_ = -1;
    pid_t encoder_ = 0;
};

}  // namespace runnel
