#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

struct KmeansOptions {
    int64_t clusters = 8;
    /// The number of runs from different k-means++ starts. The lowest inertia wins.
    int64_t restarts = 10;
    int64_t max_iterations = 300;
    uint64_t seed = 0;
    /// Initial centers for a single run, in place of `clusters` and `restarts`.
    std::optional<Array> start;
};

struct KmeansResult {
    /// Each point's cluster, as int32, in the points' shape without its last axis.
    Array labels;
    Array centers;
    /// The sum of each point's squared distance to its center.
    double inertia = 0;
    int64_t iterations = 0;
    /// Whether the last iteration changed no label.
    bool settled = false;
};

/// Lloyd's algorithm. The last axis of `points` holds the coordinates, unless it is the only axis.
/// It works in float32 for float32 points, and otherwise in float64.
KmeansResult kmeans(Device& device, const Array& points, const KmeansOptions& options = {});

}  // namespace runnel
