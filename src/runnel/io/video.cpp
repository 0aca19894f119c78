#include "runnel/io/video.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <map>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

std::string container_of(const std::filesystem::path& path) {
    static const std::map<std::string, std::string> containers{
        {".mp4", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"}, {".gif", "gif"}};
    const auto found = containers.find(lower_case(path.extension().string()));
    if (found == containers.end()) {
        refuse("{}: a video's extension must be .mp4, .mov, .mkv, .webm or .gif", path.string());
    }
    return found->second;
}

/// It has a process group of its own, so that Ctrl-C leaves it to finish the file. Returns an
/// errno.
int start_program(std::vector<std::string> words, int input, pid_t& child) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

void check_video_output(const std::filesystem::path& path) {
    container_of(path);
    check_writable(path);
}

Video::Video(const std::filesystem::path& path, int width, int height, int64_t frames_a_second)
    : path_(path), shape_{height, width}, file_(path) {
    const std::string container = container_of(path);
    // With -xerror, a failed write shows in the exit status.
    std::vector<std::string> words{"ffmpeg",
                                   "-nostdin",
                                   "-y",
                                   "-xerror",
                                   "-loglevel",
                                   "error",
                                   "-f",
                                   "rawvideo",
                                   "-pixel_format",
                                   "rgb0",
                                   "-video_size",
                                   format_text("{}x{}", width, height),
                                   "-framerate",
                                   std::to_string(frames_a_second),
                                   "-i",
                                   "pipe:0"};
    // Players want half-size colour planes, and those want even sides.
    if (container != "gif") {
        words.insert(words.end(), {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"});
    }
    words.insert(words.end(), {"-f", container, "file:" + file_.temporary().string()});

    // A socket, since writing to a pipe whose reader has died would end this process.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail("cannot start ffmpeg: {}", std::strerror(errno));
    }
    const int error = start_program(std::move(words), ends[1], encoder_);
    close(ends[1]);
    frames_ = ends[0];
    if (error == 0) return;
    close(frames_);
    refuse("{}: a video needs the program ffmpeg, which does not start: {}", path.string(),
           std::strerror(error));
}

Video::~Video() {
    if (encoder_ == 0) return;
    kill(encoder_, SIGKILL);
    wait();
}

bool Video::wait() {
    close(std::exchange(frames_, -1));
    int status = -1;
    while (waitpid(encoder_, &status, 0) < 0 && errno == EINTR) {
    }
    encoder_ = 0;
    return status == 0;
}

void Video::encoder_failed() const {
    fail("{}: ffmpeg could not write it", path_.string());
}

void Video::add(const HostArray& pixels) {
    if (pixels.shape() != shape_ || pixels.dtype() != DType::uint32) {
        refuse("{}: its frames are {}, not {}", path_.string(), describe(shape_),
               describe(pixels.shape()));
    }
    for (std::span<const std::byte> rest = pixels.bytes(); !rest.empty();) {
        const ssize_t sent = send(frames_, rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) encoder_failed();
        rest = rest.subspan(std::max<ssize_t>(sent, 0));
    }
}

PendingFile Video::finish() {
    if (encoder_ == 0 || !wait()) encoder_failed();
    file_.sync();
    return std::move(file_);
}

}  // namespace runnel
