#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

/// The two halves of Lloyd's iteration, on rows of float32 or float64. Neither waits for the
/// device, and both give the same bits on every run.
class Clustering {
public:
    Clustering(Device& device, Array points);

    struct Assignment {
        /// Each point's nearest center, as uint32. The first wins a tie.
        Array labels;
        /// The squared distance to that center.
        Array distances;
    };

    Assignment assign(const Array& centers) const;
    /// The mean of each cluster. An empty cluster keeps its value from `centers`.
    Array means(const Array& labels, const Array& centers) const;

private:
    Device& device_;
    Array points_;
    Array by_dimension_;
    int64_t count_;
    int64_t dimensions_;
};

}  // namespace runnel
