#include "runnel/io/pictures/ffmpeg.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel {
namespace {

/// ffmpeg's names for the formats that hold all their data, and in which it can seek.
constexpr const char* self_contained_formats = "mov,matroska,ogg,avi,gif,mp3,wav,flac,aac,aiff";

/// Spawns a program in `folder`, reading from `socket`. A reader writes to it too. Returns 0, or an
/// errno.
int start_program(std::vector<std::string> words, const std::filesystem::path& folder, int socket,
                  bool is_reader, pid_t& child) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, is_reader ? socket : STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    // A terminal or a job scheduler signals every process. ffmpeg must go on until its input ends,
    // to finish the file.
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&blocked, number);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

std::string local_url(const std::filesystem::path& path) {
    return "file:" + real_path_of(path).filename().string();
}

Ffmpeg::Ffmpeg(std::filesystem::path video, const std::vector<std::string>& arguments)
    : video_(std::move(video)) {
    // With -xerror, a failed write shows in the exit status.
    std::vector<std::string> words{"ffmpeg", "-nostdin", "-y", "-xerror", "-loglevel", "error"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    start(std::move(words), false);
}

Ffmpeg::Ffmpeg(Reader reader, std::filesystem::path file,
               const std::vector<std::string>& input_options,
               const std::vector<std::string>& output_options)
    : video_(std::move(file)) {
    std::vector<std::string> words{"ffprobe"};
    if (reader == Reader::ffmpeg) words = {"ffmpeg", "-nostdin"};
    words.insert(words.end(), {"-loglevel", "quiet", "-protocol_whitelist", "file",
                               "-format_whitelist", self_contained_formats});
    words.insert(words.end(), input_options.begin(), input_options.end());
    words.insert(words.end(), {"-i", local_url(video_)});
    words.insert(words.end(), output_options.begin(), output_options.end());
    start(std::move(words), true);
}

void Ffmpeg::start(std::vector<std::string> words, bool is_reader) {
    const std::string program = words.front();
    // A socket, since writing to a pipe whose reader has died would end this process.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw_run_error("cannot start ffmpeg: {}", std::strerror(errno));
    }
    const int error = start_program(std::move(words), real_path_of(video_).parent_path(), ends[1],
                                    is_reader, process_);
    close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    close(socket_);
    throw_input_error("{}: {} needs the program {}, which does not start: {}", video_.string(),
                      is_reader ? "playing it" : "a video", program, std::strerror(error));
}

Ffmpeg::~Ffmpeg() {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    wait();
}

void Ffmpeg::failed() const {
    throw_run_error("{}: ffmpeg could not write it", video_.string());
}

void Ffmpeg::send(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) failed();
        bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
    }
}

size_t Ffmpeg::receive(std::span<std::byte> bytes) const {
    size_t count = 0;
    while (count < bytes.size()) {
        const ssize_t received = recv(socket_, &bytes[count], bytes.size() - count, 0);
        if (received == 0 || (received < 0 && errno != EINTR)) break;
        count += std::max<ssize_t>(received, 0);
    }
    return count;
}

bool Ffmpeg::wait() {
    if (process_ == 0) return false;
    close(std::exchange(socket_, -1));
    int status = -1;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status == 0;
}

void Ffmpeg::finish() {
    if (!wait()) failed();
}

}  // namespace runnel
