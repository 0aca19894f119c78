#include "cli/workspace.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace runnel::test {
namespace {

std::string program_path() {
    const char* chosen = std::getenv("RUNNEL_PROGRAM");
    return std::filesystem::absolute(chosen != nullptr ? chosen : RUNNEL_BUILT_PROGRAM);
}

}  // namespace

Outcome Workspace::launch(Words arguments, const std::string& error_path) const {
    arguments.insert(arguments.begin(), program_path());
    std::vector<char*> argv;
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);

    constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
    const std::string output_path = streams_ / "out";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path.c_str(), flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_path.c_str(), flags, 0600);
    posix_spawn_file_actions_addchdir_np(&actions, path().c_str());
    pid_t child = 0;
    const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    if (error != 0 || waitpid(child, &status, 0) != child) {
        throw std::runtime_error("cannot run " + arguments[0]);
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(output_path)};
}

Outcome Workspace::runnel(const Words& arguments) const {
    Outcome outcome = launch(arguments, streams_ / "err");
    outcome.err = contents_of(streams_ / "err");
    return outcome;
}

Outcome Workspace::runnel_on_terminal(const Words& arguments) const {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
        throw std::runtime_error("cannot open a terminal");
    }
    Outcome outcome = launch(arguments, ptsname(terminal));
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = read(terminal, bytes.data(), bytes.size())) > 0;) {
        outcome.err.append(bytes.data(), count);
    }
    close(terminal);
    return outcome;
}

std::map<std::string, std::string> Workspace::snapshot() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
        if (entry.is_regular_file()) files[entry.path()] = contents_of(entry.path());
    }
    return files;
}

}  // namespace runnel::test
