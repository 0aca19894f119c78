#include "runnel/core/interrupts.hpp"

#include <atomic>
#include <cstdint>
#include <ctime>

namespace runnel {
namespace {

/// `timeout` signals its child and then the whole group, so signals this close count as one.
constexpr int64_t same_request_ms = 500;

/// The time of the first signal, or -1 if none has come.
std::atomic<int64_t> interrupted_at_ms = -1;

void on_interrupt_of_rank(int /*number*/) {
    interrupted_at_ms = 0;
}

void on_interrupt(int number) {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const int64_t now = int64_t{time.tv_sec} * 1000 + time.tv_nsec / 1'000'000;
    int64_t first = -1;
    if (interrupted_at_ms.compare_exchange_strong(first, now)) return;
    // A terminal that closes sends SIGHUP through both the kernel and the shell.
    if (number == SIGHUP || number == SIGUSR1 || now - first < same_request_ms) return;
    std::signal(number, SIG_DFL);
    std::raise(number);
}

}  // namespace

InterruptCatcher::InterruptCatcher(bool is_rank) : is_rank_(is_rank) {
    const auto handler = is_rank ? on_interrupt_of_rank : on_interrupt;
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGPIPE}) {
        struct sigaction& old = old_actions_[number];
        sigaction(number, nullptr, &old);
        // `nohup` ignores SIGHUP so that the run outlives its terminal.
        if (number == SIGHUP && old.sa_handler == SIG_IGN) continue;
        struct sigaction action {};
        // Ctrl-C also ends a `tee` that reads the messages, which must not end this process.
        action.sa_handler = number == SIGPIPE ? SIG_IGN : handler;
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, nullptr);
    }
}

InterruptCatcher::~InterruptCatcher() {
    if (is_rank_ && interrupted()) return;
    for (const auto& [number, old] : old_actions_) sigaction(number, &old, nullptr);
}

bool interrupted() {
    return interrupted_at_ms >= 0;
}

}  // namespace runnel
