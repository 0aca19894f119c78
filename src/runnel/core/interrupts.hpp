#pragma once

#include <csignal>
#include <map>

namespace runnel {

/// While an instance exists, SIGINT, SIGTERM and SIGHUP only make interrupted() true, so that the
/// program can finish its files. A second SIGINT or SIGTERM ends the process.
class InterruptCatcher {
public:
    InterruptCatcher();
    InterruptCatcher(const InterruptCatcher&) = delete;
    InterruptCatcher& operator=(const InterruptCatcher&) = delete;
    ~InterruptCatcher();

private:
    std::map<int, struct sigaction> old_actions_;
};

bool interrupted();

}  // namespace runnel
