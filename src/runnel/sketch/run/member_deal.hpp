#pragma once

#include "runnel/core/communicator.hpp"
#include "runnel/sketch/plan/member_shares.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "runnel/sketch/state/number_table.hpp"

namespace runnel {

/// What all ranks know of an ensemble whose members are dealt between them. Each rank's Runner is
/// an ensemble of its own members, which knows nothing of the others.
struct MemberDeal {
    IndexRange own() const { return slabs.at(ranks->rank()); }
    int64_t count() const { return std::ssize(members); }

    std::shared_ptr<Communicator> ranks;
    std::vector<MemberTaker> takers;
    /// Each rank's members.
    std::vector<IndexRange> slabs;
    std::vector<RunMember> members;
    /// The options that batches start from, until the members have been handed out.
    std::optional<RunOptions> waiting;
    /// The members that this rank took when they were handed out.
    std::optional<std::vector<int64_t>> taken;
    /// The time of each pass in this rank's Runners that are gone.
    std::vector<double> pass_seconds;

    /// The time that this rank's steps have taken since the balance was last looked at.
    double busy_seconds = 0;
    /// How long the slowest rank works between such looks.
    double balancing_seconds = 1;
};

}  // namespace runnel
