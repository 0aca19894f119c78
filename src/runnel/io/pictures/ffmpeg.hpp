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
    /// It works in the folder of `video`, which messages name. Refuses if there is no ffmpeg.
    Ffmpeg(std::filesystem::path video, const std::vector<std::string>& arguments);
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;
    ~Ffmpeg();

    /// Writes to its standard input.
    void send(std::span<const std::byte> bytes);
    /// Ends its input and waits for it. False if it failed.
    bool wait();
    /// Waits, and throws if it failed.
    void finish();

private:
    [[noreturn]] void failed() const;

    std::filesystem::path video_;
    int input_ = -1;
    pid_t process_ = 0;
};

}  // namespace runnel
