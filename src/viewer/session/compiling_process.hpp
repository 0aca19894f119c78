#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

#include "command_line/launch.hpp"

namespace runnel::viewer {

/// The one argument with which the viewer starts itself as such a process.
constexpr std::string_view compile_option = "--compile";

/// A second viewer process with no window, which starts a sketch and takes one step of it. That
/// leaves its programs in Runnel's cache and the driver's, so the window can then start it at once.
/// Unlike a thread, it can be stopped in the middle of a compile, and may crash without harm.
class CompilingProcess {
public:
    struct Outcome {
        enum class Kind {
            /// The sketch ran, or failed in a way that is quick to find again.
            done,
            /// A shader did not compile, or the process crashed. `message` says how.
            failed,
            /// The sketch's files are not those that were asked for.
            files_differ
        };
        Kind kind = Kind::done;
        std::string message;
    };

    /// The process opens its device, and waits for `compile`.
    CompilingProcess();
    CompilingProcess(const CompilingProcess&) = delete;
    CompilingProcess& operator=(const CompilingProcess&) = delete;
    /// Kills the process if it still runs.
    ~CompilingProcess();

    /// Call it once. `digest` is that of the sketch which the launch should load.
    void compile(const Launch& launch, uint64_t digest) const;
    /// Nothing while the process runs. It never waits.
    const std::optional<Outcome>& outcome();

private:
    pid_t id_ = 0;
    int socket_ = -1;
    std::string answer_;
    std::optional<Outcome> outcome_;
};

/// The main function of such a process.
void serve_compile();

}  // namespace runnel::viewer
