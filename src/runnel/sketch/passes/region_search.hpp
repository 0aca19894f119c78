#pragma once

#include "runnel/sketch/plan/pair_sums.hpp"
#include "runnel/sketch/plan/regions.hpp"
#include "runnel/sketch/state/state.hpp"

namespace runnel {

/// A cell list of the particles that one rank has or was sent.
struct RegionList {
    /// The list itself, and the uniforms by which neighbor_sums.comp finds its way in it.
    Arguments arguments;
    Array words;
    int64_t particles = 0;
    /// Its `counts` are those of the part of the table that the list has.
    Bins bins;
};

/// Finds the partners of a neighbors pass whose others are split between ranks. They are listed by
/// bin and then by index, as in one process, so the sums have the same bits.
class RegionSearch {
public:
    /// The arguments must outlive it.
    RegionSearch(State& state, const BoundPass& pass);

    /// Moves particles between ranks if that spares enough ghosts, and lists this rank's with its
    /// ghosts. All ranks must call it. If the pass's own elements are whole, no particle travels.
    RegionList list(const Bins& bins);
    /// An empty list, which needs no other rank.
    RegionList empty_list(const Bins& bins) const;

    const ParticleTraffic& traffic() const { return traffic_; }

private:
    struct Counted;
    struct Survey;

    Counted count(const Field& positions, const Bins& bins, const Slicing& slicing) const;
    Survey survey(const Bins& bins, int axis) const;
    /// The survey along the axis that gives few ghosts.
    Survey survey_best_axis(const Bins& bins);
    /// Returns false if no particle moved.
    bool migrate(const Survey& survey);
    /// The records of this rank's others, with room for so many more.
    Array own_records(int64_t spare) const;
    RegionList sort(const Array& records, const Bins& bins, int axis, IndexRange layers) const;

    State& state_;
    const BoundPass& pass_;
    PartnerRecord record_;
    /// The set whose axis the regions follow; null if none may move.
    ParticleSet* leader_ = nullptr;
    ParticleTraffic traffic_;
};

}  // namespace runnel
