#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

struct KmeansOptions {
    int64_t clusters = 8;
    /// Runs from different k-means++ starts; the least inertia wins.
    int64_t restarts = 10;
    int64_t max_iterations = 300;
    uint64_t seed = 0;
    /// Rows to start one run from, in place of `clusters` and `restarts`.
    std::optional<Array> start;
};

struct KmeansResult {
    /// int32, with the points' shape less its last axis.
    Array labels;
    Array centers;
    /// The sum of each point's squared distance to its centre.
    double inertia = 0;
    int64_t iterations = 0;
    /// Whether the last iteration changed no label.
    bool settled = false;
};

/// Lloyd's algorithm. The last axis of `points` holds the coordinates, unless it is the only one.
/// It works in float32 if they are, and otherwise in float64.
KmeansResult kmeans(Device& device, const Array& points, const KmeansOptions& options = {});

}  // namespace runnel
