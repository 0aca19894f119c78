#pragma once

#include "runnel/compute/engine.hpp"

namespace runnel {

/// The two halves of Lloyd's iteration, on rows of float32 or float64. Neither waits for the
/// device, and both give the same bits on every run.
class Clustering {
public:
    Clustering(Device& device, Array points);

    struct Assignment {
        /// uint32: each point's nearest centre, and the first of equals.
        Array labels;
        /// Squared.
        Array distances;
    };

    Assignment assign(const Array& centers) const;
    /// A cluster without points keeps its place in `centers`.
    Array means(const Array& labels, const Array& centers) const;

private:
    Device& device_;
    Array points_;
    Array by_dimension_;
    int64_t count_;
    int64_t dimensions_;
};

}  // namespace runnel
