#include "selftest/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::selftest {
namespace {

/// ASCII's unit and record separators, which end a message's parts and the message.
constexpr char end_of_part = '\x1f';
constexpr char end_of_message = '\x1e';

void write_message(int pipe, const Message& message) {
    std::string bytes;
    for (std::string part : message) {
        std::erase_if(part,
                      [](char byte) { return byte == end_of_part || byte == end_of_message; });
        bytes += part + end_of_part;
    }
    bytes += end_of_message;
    for (size_t sent = 0; sent < bytes.size();) {
        const ssize_t count = write(pipe, bytes.data() + sent, bytes.size() - sent);
        if (count < 0 && errno != EINTR) _exit(1);
        sent += std::max<ssize_t>(count, 0);
    }
}

/// An exception must not unwind into the parent's code, which the child has a copy of.
[[noreturn]] void be_child(int pipe,
                           const std::function<void(const ChildProcess::Send&)>& work) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    work([pipe](const Message& message) { write_message(pipe, message); });
    _exit(0);
}

}  // namespace

ChildProcess::ChildProcess(const std::function<void(const Send&)>& work) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw_run_error("cannot make a pipe: {}", std::strerror(errno));
    id_ = fork();
    const int problem = errno;
    if (id_ == 0) be_child(ends[1], work);
    close(ends[1]);
    pipe_ = ends[0];
    if (id_ < 0) {
        close(pipe_);
        throw_run_error("cannot start a process: {}", std::strerror(problem));
    }
}

ChildProcess::~ChildProcess() {
    if (ending_.empty()) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(pipe_);
}

void ChildProcess::wait_for_end() {
    int status = 0;
    waitpid(id_, &status, 0);
    ending_ = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                  : format_text("exit status {}", WEXITSTATUS(status));
}

std::optional<Message> ChildProcess::receive(Clock::time_point deadline) {
    while (unread_.find(end_of_message) == std::string::npos) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        if (left.count() <= 0 || !ending_.empty()) return std::nullopt;
        pollfd watched{.fd = pipe_, .events = POLLIN};
        if (poll(&watched, 1, static_cast<int>(std::min<int64_t>(left.count(), 1000))) <= 0)
            continue;
        std::array<char, 4096> bytes{};
        const ssize_t count = read(pipe_, bytes.data(), bytes.size());
        if (count == 0) wait_for_end();
        if (count > 0) unread_.append(bytes.data(), count);
    }
    Message message;
    while (unread_.front() != end_of_message) {
        const size_t end = unread_.find(end_of_part);
        message.push_back(unread_.substr(0, end));
        unread_.erase(0, end + 1);
    }
    unread_.erase(0, 1);
    return message;
}

}  // namespace runnel::selftest
