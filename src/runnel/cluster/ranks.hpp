#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "runnel/core/communicator.hpp"
#include "runnel/core/error.hpp"

namespace runnel {

/// What a rank's calls throw once another rank has failed. That rank has the message.
class PeerFailure : public RunError {
public:
    PeerFailure() : RunError("another rank has failed") {}
};

/// The ranks that a launcher such as `mpirun` started; null if this process is alone. The first
/// call is collective and starts MPI, which then lasts until the process exits. An exit status
/// other than 0 ends all ranks. Throws an InputError if MPI, or Runnel's module for it, is missing.
std::shared_ptr<Communicator> launched_ranks();

/// Whether `launched_ranks` has given this process its ranks.
bool has_joined_ranks();

/// Ends all ranks with this exit status, and prints one message. That names this rank, unless all
/// gave the same text. After a PeerFailure, the message is empty. It needs `has_joined_ranks`.
[[noreturn]] void fail_ranks(int status, const std::string& message);

/// After a failure, ranks get a few seconds to stop. This gives rank 0 a minute from now on, for
/// work such as finishing a video. It does nothing in a process that is alone.
void allow_time_to_finish();

/// `exit_status_of` for a whole program, which calls MPI in no other way. `work` gets the result of
/// `launched_ranks`. If it throws on one rank, all end.
int exit_status_on_ranks(const std::function<void(std::shared_ptr<Communicator>)>& work);

/// Hands out 0, 1, 2 and so on, each to the one rank that asks next. All ranks must construct their
/// counters in the same order. It needs `has_joined_ranks`.
class SharedCounter {
public:
    SharedCounter();

    /// Not collective: a thread of rank 0 answers within milliseconds, whatever that rank is doing.
    /// It takes `count` numbers and returns the first, so with 0 it only looks.
    int64_t next(int64_t count = 1) const;

private:
    int64_t id_;
};

}  // namespace runnel
