#include "viewer/editor/outside_editor.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::viewer {
namespace {

/// The shell's exit statuses for a command that it cannot run, and cannot find.
constexpr int status_cannot_run = 126;
constexpr int status_not_found = 127;

}  // namespace

void OutsideEditor::open(const std::string& path) {
    const char* const visual = std::getenv("VISUAL");
    Started started{0, visual != nullptr && !trim(visual).empty() ? visual : "xdg-open", path};
    // By custom $VISUAL is a shell command, which may have options. The path is only an argument
    // to it, so the shell does not expand it, and it is absolute, so it is no option.
    std::string shell = "/bin/sh";
    std::string option = "-c";
    std::string script = format_text("{} \"$1\"", trim(started.command));
    std::string file = std::filesystem::absolute(path);
    const std::array<char*, 6> arguments{shell.data(), option.data(), script.data(),
                                         shell.data(), file.data(),   nullptr};
    const int error =
        posix_spawn(&started.process, shell.c_str(), nullptr, nullptr, arguments.data(), environ);
    if (error != 0) throw_run_error("cannot start {}: {}", started.command, std::strerror(error));
    running_.push_back(std::move(started));
}

void OutsideEditor::check() {
    for (size_t index = running_.size(); index-- > 0;) {
        int status = 0;
        if (waitpid(running_[index].process, &status, WNOHANG) == 0) continue;
        const Started ended = std::move(running_[index]);
        running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(index));
        const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        if (code == 0) continue;
        throw_run_error("cannot open {} with `{}`: {}. Set VISUAL to your editor's command",
                        ended.path, ended.command,
                        code == status_not_found    ? "there is no such program"
                        : code == status_cannot_run ? "it cannot be run"
                                                    : format_text("it ended with status {}", code));
    }
}

}  // namespace runnel::viewer
