#pragma once

#include <map>
#include <string>

#include "runnel/core/exit_status.hpp"

namespace runnel {

/// Rank 0's record of how each rank ended, from which it makes the run's one message.
class FailureTally {
public:
    explicit FailureTally(int ranks) : ranks_(ranks) {}

    /// The failure's message is empty for a rank that ended well, or because of another.
    void add(int rank, std::string host, Failure failure);
    bool has_failure() const { return first_ >= 0; }
    bool has_ended(int rank) const { return endings_.contains(rank); }
    bool have_all_ended() const { return std::ssize(endings_) == ranks_; }
    /// The first failure, with the rank and host that met it unless all did.
    Failure verdict() const;

private:
    struct Ending {
        std::string host;
        Failure failure;
    };

    int ranks_;
    std::map<int, Ending> endings_;
    int first_ = -1;
};

}  // namespace runnel
