#pragma once

#include "runnel/core/index_range.hpp"
#include "runnel/sketch/plan/bins.hpp"

// Which particles ranks send each other for a neighbors pass. It all follows from a census that
// every rank has, so that their messages match.
//
// Each rank keeps the same number of particles, and its region is wherever those are. It gets as
// ghosts all the others in its layers and the next ones, so sums are right however the particles
// are spread. Migration only keeps the regions compact, and the ghosts few.

namespace runnel {

/// Space along one axis, as the layers of a table of bins, each cut into thinner slices. The layers
/// wrap, as the table does.
struct Slicing {
    Slicing(const Bins& bins, int along);

    int axis;
    int64_t layers;
    int64_t slices_per_layer;

    /// This is also the number of a further slice, for the particles that are in no bin.
    int64_t slices() const { return layers * slices_per_layer; }
};

struct SliceCount {
    int32_t slice = 0;
    int32_t particles = 0;
};

/// For each rank, the slices in which it has particles, in order.
using Census = std::vector<std::vector<SliceCount>>;

/// One rank's part in an exchange of particles.
struct ParticleTrade {
    /// For each rank, the particles that go to it, as places in the order of their slices.
    std::vector<std::vector<IndexRange>> sent;
    /// For each rank, how many come from it.
    std::vector<int64_t> received;
    /// How many all the ranks send.
    int64_t total = 0;
};

/// How many particles all the ranks have sent for one pass.
struct ParticleTraffic {
    int64_t ghosts = 0;
    int64_t migrants = 0;
};

/// The census once the ranks have the same counts in consecutive slices.
Census sorted_census(const Census& census);
/// The fewest moves that bring that about. A rank receives as many particles as it sends.
ParticleTrade plan_migration(const Census& census, int rank);

/// The copies of `others` that the ranks need for their `own` particles.
ParticleTrade plan_ghosts(const Slicing& slicing, const Census& own, const Census& others,
                          int rank);
/// The shortest range of layers that has all in which one rank's particles look for partners. It
/// may run past the last layer, and go on with the first.
IndexRange layers_searched(const Slicing& slicing, const std::vector<SliceCount>& own);

}  // namespace runnel
