#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace runnel {

/// How ffmpeg names a file in the folder that it works in. No name can then pass for an option or
/// an address.
std::string local_url(const std::filesystem::path& path);

/// One run of the program `ffmpeg`, or of its `ffprobe`, with no shell.
class Ffmpeg {
public:
    /// A run that reads a user's file, and prints nothing but its result.
    enum class Reader { ffmpeg, ffprobe };

    /// Starts ffmpeg in the folder of `video`, which errors name. Throws if there is no ffmpeg.
    Ffmpeg(std::filesystem::path video, const std::vector<std::string>& arguments);
    /// Starts a reader of `file`, whose output `receive` then takes. It refuses playlists and any
    /// other format that could name further files or addresses.
    Ffmpeg(Reader reader, std::filesystem::path file, const std::vector<std::string>& input_options,
           const std::vector<std::string>& output_options);
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;
    ~Ffmpeg();

    /// Writes to ffmpeg's standard input.
    void send(std::span<const std::byte> bytes);
    /// Fills `bytes` from a reader's output. Returns their count, which is less only at its end.
    size_t receive(std::span<std::byte> bytes) const;
    /// Closes ffmpeg's input and waits for it to exit. Returns false if it failed.
    bool wait();
    /// Like wait(), but throws if ffmpeg failed.
    void finish();

private:
    void start(std::vector<std::string> words, bool is_reader);
    [[noreturn]] void failed() const;

    std::filesystem::path video_;
    int socket_ = -1;
    pid_t process_ = 0;
};

}  // namespace runnel
