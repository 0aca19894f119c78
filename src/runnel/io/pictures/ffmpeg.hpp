#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace runnel {

/// One run of the program `ffmpeg`, with no shell.
class Ffmpeg {
public:
    /// Starts ffmpeg in the folder of `video`, which errors name. Throws if there is no ffmpeg.
    Ffmpeg(std::filesystem::path video, const std::vector<std::string>& arguments);
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;
    ~Ffmpeg();

    /// Writes to ffmpeg's standard input.
    void send(std::span<const std::byte> bytes);
    /// Closes ffmpeg's input and waits for it to exit. Returns false if it failed.
    bool wait();
    /// Like wait(), but throws if ffmpeg failed.
    void finish();

private:
    [[noreturn]] void failed() const;

    std::filesystem::path video_;
    int input_ = -1;
    pid_t process_ = 0;
};

}  // namespace runnel
