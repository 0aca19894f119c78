#include "viewer/session/compiling_process.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "viewer/session/starting.hpp"
#include "viewer/ui/window.hpp"

namespace runnel::viewer {
namespace {

// The socket is the process's standard input. A request is names and values, each ended by a zero
// byte. The answer is one of these letters and a message, or nothing.
constexpr char failed_letter = 'f';
constexpr char differs_letter = 'd';

void send_all(int socket, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        // If the other process has gone, its ending says why.
        if (sent < 0 && errno != EINTR) return;
        bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
}

std::string request_for(const Launch& launch, uint64_t digest) {
    std::string request;
    const auto add = [&](std::string_view name, std::string_view value) {
        request.append(name).append(1, '\0').append(value).append(1, '\0');
    };
    add("sketch", launch.sketch);
    add("digest", std::to_string(digest));
    add("backend", name_of(launch.backend));
    add("resume", launch.resume);
    if (launch.debug) add("debug", "");
    for (const auto& [name, value] : launch.params) add("set " + name, value);
    for (const auto& [field, file] : launch.inputs) add("in " + field, file);
    return request;
}

std::pair<Launch, uint64_t> read_request(std::istream& in) {
    Launch launch;
    uint64_t digest = 0;
    for (std::string name, value; std::getline(std::getline(in, name, '\0'), value, '\0');) {
        if (name == "sketch") launch.sketch = value;
        if (name == "digest") digest = std::stoull(value);
        if (name == "backend") launch.backend = parse_backend(value);
        if (name == "resume") launch.resume = value;
        if (name == "debug") launch.debug = true;
        if (name.starts_with("set ")) launch.params[name.substr(4)] = value;
        if (name.starts_with("in ")) launch.inputs[name.substr(3)] = value;
    }
    return {launch, digest};
}

/// Drivers finish compiling a kernel at its first launch, so this launches all that a window would.
void launch_every_kernel(Device& device, const Launch& launch, const Sketch& sketch) {
    std::vector<std::string> notes;
    SketchRun simulation =
        start_simulation(device, launch, sketch, std::make_shared<DebugLog>(), notes);
    for (const MetricSpec& metric : sketch.metrics) simulation.metric(metric.name);
    simulation.step(1);
    simulation.count_non_finite();
    if (sketch.brush) simulation.paint({});
    simulation.finish();
}

}  // namespace

CompilingProcess::CompilingProcess() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw_run_error("cannot make a socket: {}", std::strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    // In a group of its own, it is spared the signals that a terminal sends to the viewer.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::string program = "runnel-viewer";
    std::string option(compile_option);
    const std::array<char*, 3> words{program.data(), option.data(), nullptr};
    const int problem =
        posix_spawn(&id_, "/proc/self/exe", &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (problem == 0) return;
    close(socket_);
    throw_run_error("cannot start a process to compile in: {}", std::strerror(problem));
}

CompilingProcess::~CompilingProcess() {
    if (!outcome_) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(socket_);
}

void CompilingProcess::compile(const Launch& launch, uint64_t digest) const {
    send_all(socket_, request_for(launch, digest));
    shutdown(socket_, SHUT_WR);
}

const std::optional<CompilingProcess::Outcome>& CompilingProcess::outcome() {
    if (outcome_) return outcome_;
    int status = 0;
    // The driver writes its cache as the process ends, so an answer alone is not enough.
    const bool has_ended = waitpid(id_, &status, WNOHANG) != 0;
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT)) > 0;)
        answer_.append(bytes.data(), count);
    if (!has_ended) return outcome_;
    outcome_ = Outcome{};
    if (answer_.starts_with(differs_letter)) outcome_->kind = Outcome::Kind::files_differ;
    if (answer_.starts_with(failed_letter)) outcome_ = {Outcome::Kind::failed, answer_.substr(1)};
    if (answer_.empty() && WIFSIGNALED(status)) {
        outcome_ = {Outcome::Kind::failed,
                    format_text("the driver crashed while it compiled or first ran the sketch ({})",
                                strsignal(WTERMSIG(status)))};
    }
    return outcome_;
}

void serve_compile() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
        with_hidden_context([] {
            Device device(Window::device_options());
            const Device::StateGuard guard = device.take_turn();
            const auto [launch, digest] = read_request(std::cin);
            const Sketch sketch = load_sketch(launch.sketch);
            if (sketch.digest != digest) return send_all(STDIN_FILENO, {&differs_letter, 1});
            launch_every_kernel(device, launch, sketch);
        });
    } catch (const ShaderError& error) {
        send_all(STDIN_FILENO, failed_letter + std::string(error.what()));
    } catch (const std::exception&) {
        // The window meets the same error when it starts the sketch, or has a state that avoids it.
    }
}

}  // namespace runnel::viewer
