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

/// Spawns a program in `folder`, reading from `input`. Returns 0, or an errno.
int start_program(std::vector<std::string> words, const std::filesystem::path& folder, int input,
                  pid_t& child) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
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

Ffmpeg::Ffmpeg(std::filesystem::path video, const std::vector<std::string>& arguments)
    : video_(std::move(video)) {
    // With -xerror, a failed write shows in the exit status.
    std::vector<std::string> words{"ffmpeg", "-nostdin", "-y", "-xerror", "-loglevel", "error"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    // A socket, since writing to a pipe whose reader has died would end this process.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw_run_error("cannot start ffmpeg: {}", std::strerror(errno));
    }
    const int error =
        start_program(std::move(words), real_path_of(video_).parent_path(), ends[1], process_);
    close(ends[1]);
    input_ = ends[0];
    if (error == 0) return;
    close(input_);
    throw_input_error("{}: a video needs the program ffmpeg, which does not start: {}",
                      video_.string(), std::strerror(error));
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
        const ssize_t sent = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) failed();
        bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
    }
}

bool Ffmpeg::wait() {
    if (process_ == 0) return false;
    close(std::exchange(input_, -1));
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
