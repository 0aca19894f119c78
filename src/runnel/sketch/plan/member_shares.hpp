#pragma once

#include <vector>

#include "runnel/core/index_range.hpp"

// How many of an ensemble's members each rank gets.

namespace runnel {

struct MemberTaker {
    /// In any unit, the same for all ranks. At 0, the rank gets only what the others cannot hold.
    double speed = 1;
    /// The members that its device holds at once.
    int64_t room = INT64_MAX;
};

/// Consecutive members for each rank, which they finish as early as their room allows.
std::vector<IndexRange> deal_members(const std::vector<MemberTaker>& ranks, int64_t members);

/// The same, but a rank that is far slower than the best gets none, unless they need its memory. An
/// error in its speed would cost the others more than it could save them.
std::vector<IndexRange> deal_members_warily(std::vector<MemberTaker> ranks, int64_t members);

/// Chooses the sizes of the batches that one rank takes whenever it is free.
class BatchSizes {
public:
    /// A batch of `filling` members keeps this rank's device busy. One member's room stays free,
    /// for the stand-in that the rank keeps meanwhile.
    BatchSizes(const std::vector<MemberTaker>& ranks, int rank, int64_t members, int64_t filling);

    /// The next batch's size, given the members that all ranks have `taken`. It is 0 if the others
    /// would have to wait for even one.
    int64_t next(int64_t taken);

private:
    int64_t members_;
    int64_t room_;
    /// This rank's part of all the ranks' speed.
    double share_ = 0;
    bool is_slow_ = false;
    int64_t smallest_ = 1;
    int64_t own_ = 0;
};

}  // namespace runnel
