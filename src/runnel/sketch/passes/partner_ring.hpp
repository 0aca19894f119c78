#pragma once

#include "runnel/sketch/plan/pair_sums.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// Brings a rank the others of a pairs pass, if they are split between ranks. Each rank's block of
/// records goes round a ring, so a rank holds two blocks at a time.
class PartnerRing {
public:
    /// Queues the sums over the others of this range, whose records the array has.
    using Visit = std::function<void(IndexRange others, const Array& records)>;

    /// The arguments must outlive it.
    PartnerRing(State& state, const BoundPass& pass);

    /// Visits this rank's own block, and then each other, which travels while the device works on
    /// the one before. All ranks must call it, and they make equally many visits, some perhaps with
    /// no others. If the pass's own elements are whole, a rank visits only its own block.
    void go_round(const Visit& visit);
    /// Binds the records of some of a block's others.
    ArrayUse window(const Array& records, IndexRange others_in_block) const;

private:
    Array new_block(int64_t others) const;

    State& state_;
    const BoundPass& pass_;
    PartnerRecord record_;
    /// The ranks that have some of either set, in order.
    std::vector<int> members_;
    /// The block that is passed on, and the one that comes.
    std::vector<std::byte> present_;
    std::vector<std::byte> coming_;
};

}  // namespace runnel
