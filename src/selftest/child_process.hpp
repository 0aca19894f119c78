#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace runnel::selftest {

using Clock = std::chrono::steady_clock;
using Message = std::vector<std::string>;

/// A fork of this process that sends it messages. A driver does not survive a fork, so the parent
/// must never have opened a device.
class ChildProcess {
public:
    using Send = std::function<void(const Message&)>;

    /// The child runs `work`, and then ends at once, without destructors or exit handlers.
    explicit ChildProcess(const std::function<void(const Send&)>& work);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Kills the child if it still runs.
    ~ChildProcess();

    /// Returns nothing if the deadline passes or the child ends first.
    std::optional<Message> receive(Clock::time_point deadline);
    /// How the child ended, such as "Segmentation fault"; empty unless `receive` saw that.
    const std::string& ending() const { return ending_; }

private:
    void wait_for_end();

    pid_t id_ = 0;
    int pipe_ = -1;
    std::string unread_;
    std::string ending_;
};

}  // namespace runnel::selftest
