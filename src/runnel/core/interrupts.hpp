#pragma once

#include <csignal>
#include <map>

namespace runnel {

/// While an instance exists, SIGINT, SIGTERM, SIGHUP and SIGUSR1 only make interrupted() true, so
/// that the program can finish its files. A second SIGINT or SIGTERM ends the process.
class InterruptCatcher {
public:
    /// A rank may get one request twice, from the scheduler and from the launcher, which will kill
    /// it if need be. So no signal ends a rank, and after one, that holds until it exits.
    explicit InterruptCatcher(bool is_rank = false);
    InterruptCatcher(const InterruptCatcher&) = delete;
    InterruptCatcher& operator=(const InterruptCatcher&) = delete;
    ~InterruptCatcher();

private:
    bool is_rank_;
    std::map<int, struct sigaction> old_actions_;
};

bool interrupted();

}  // namespace runnel
