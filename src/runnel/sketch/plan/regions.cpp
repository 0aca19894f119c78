#include "runnel/sketch/plan/regions.hpp"

#include <algorithm>
#include <map>

namespace runnel {
namespace {

/// A cut between ranks lies in one slice, in which either may have any particle. Thin slices keep
/// those far enough from the next layers that they seldom add to the ghosts.
constexpr int64_t max_slices_per_layer = 8;
constexpr int64_t wanted_slices = 4096;

/// Particles of one slice that a rank has too many of, or too few.
struct Imbalance {
    int32_t slice;
    int rank;
    IndexRange places;
};

/// In order, the layers with some of these particles, and those beside them.
std::vector<int64_t> layers_around(const Slicing& slicing, const std::vector<SliceCount>& own) {
    std::vector<int64_t> layers;
    for (const auto& [slice, particles] : own) {
        if (slice == slicing.slices()) continue;
        for (const int64_t step : {-1, 0, 1})
            layers.push_back((slice / slicing.slices_per_layer + slicing.layers + step) %
                             slicing.layers);
    }
    std::ranges::sort(layers);
    layers.erase(std::unique(layers.begin(), layers.end()), layers.end());
    return layers;
}

/// Adds a message between two ranks, as far as `rank` has a part in it.
void add_to_trade(ParticleTrade& trade, int rank, int from, int to, IndexRange places) {
    trade.total += places.count;
    if (to == rank) trade.received[from] += places.count;
    if (from != rank) return;
    std::vector<IndexRange>& sent = trade.sent[to];
    if (!sent.empty() && sent.back().end() == places.first) {
        sent.back().count += places.count;
    } else {
        sent.push_back(places);
    }
}

ParticleTrade empty_trade(size_t ranks) {
    return {std::vector<std::vector<IndexRange>>(ranks), std::vector<int64_t>(ranks)};
}

/// What each rank has in `census` beyond what it has in `other`, in the order of the slices.
std::vector<Imbalance> excess_over(const Census& census, const Census& other) {
    std::vector<Imbalance> excess;
    for (int rank = 0; rank < std::ssize(census); ++rank) {
        int64_t place = 0;
        for (const auto& [slice, particles] : census[rank]) {
            const auto found = std::ranges::lower_bound(other[rank], slice, {}, &SliceCount::slice);
            const int32_t kept =
                found != other[rank].end() && found->slice == slice ? found->particles : 0;
            if (particles > kept) excess.push_back({slice, rank, {place + kept, particles - kept}});
            place += particles;
        }
    }
    std::ranges::stable_sort(excess, {}, &Imbalance::slice);
    return excess;
}

}  // namespace

Slicing::Slicing(const Bins& bins, int along)
    : axis(along),
      layers(bins.counts.at(along)),
      slices_per_layer(std::clamp<int64_t>(wanted_slices / layers, 1, max_slices_per_layer)) {}

Census sorted_census(const Census& census) {
    std::map<int32_t, int64_t> left;
    std::vector<int64_t> counts(census.size());
    for (size_t rank = 0; rank < census.size(); ++rank) {
        for (const auto& [slice, particles] : census[rank]) {
            left[slice] += particles;
            counts[rank] += particles;
        }
    }
    Census sorted(census.size());
    size_t rank = 0;
    for (auto& [slice, particles] : left) {
        while (particles > 0) {
            while (counts[rank] == 0) ++rank;
            const int64_t taken = std::min(particles, counts[rank]);
            sorted[rank].push_back({slice, static_cast<int32_t>(taken)});
            particles -= taken;
            counts[rank] -= taken;
        }
    }
    return sorted;
}

ParticleTrade plan_migration(const Census& census, int rank) {
    const Census sorted = sorted_census(census);
    ParticleTrade trade = empty_trade(census.size());
    // Each slice has as many to spare as it lacks, so the two lists stay in step.
    std::vector<Imbalance> lacking = excess_over(sorted, census);
    auto taker = lacking.begin();
    for (auto [slice, giver, places] : excess_over(census, sorted)) {
        while (places.count > 0) {
            const int64_t moved = std::min(places.count, taker->places.count);
            add_to_trade(trade, rank, giver, taker->rank, {places.first, moved});
            places = {places.first + moved, places.count - moved};
            taker->places.count -= moved;
            if (taker->places.count == 0) ++taker;
        }
    }
    return trade;
}

ParticleTrade plan_ghosts(const Slicing& slicing, const Census& own, const Census& others,
                          int rank) {
    std::vector<std::pair<int64_t, int>> readers;
    for (int reader = 0; reader < std::ssize(own); ++reader) {
        for (const int64_t layer : layers_around(slicing, own[reader]))
            readers.emplace_back(layer, reader);
    }
    std::ranges::sort(readers);
    ParticleTrade trade = empty_trade(own.size());
    for (int owner = 0; owner < std::ssize(others); ++owner) {
        int64_t place = 0;
        for (const auto& [slice, particles] : others[owner]) {
            const int64_t layer = slice / slicing.slices_per_layer;
            for (auto reader = std::ranges::lower_bound(readers, std::pair(layer, 0));
                 reader != readers.end() && reader->first == layer; ++reader) {
                if (reader->second != owner)
                    add_to_trade(trade, rank, owner, reader->second, {place, particles});
            }
            place += particles;
        }
    }
    return trade;
}

IndexRange layers_searched(const Slicing& slicing, const std::vector<SliceCount>& own) {
    const std::vector<int64_t> layers = layers_around(slicing, own);
    if (layers.empty()) return {0, 1};
    IndexRange range{layers.front(), layers.back() - layers.front() + 1};
    for (size_t index = 1; index < layers.size(); ++index) {
        const int64_t count = slicing.layers - (layers[index] - layers[index - 1] - 1);
        if (count < range.count) range = {layers[index], count};
    }
    return range;
}

}  // namespace runnel
