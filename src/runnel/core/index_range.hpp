#pragma once

#include <cstdint>
#include <vector>

namespace runnel {

/// Consecutive units of work, or elements or rows of an array.
struct IndexRange {
    int64_t first = 0;
    int64_t count = 0;

    int64_t end() const { return first + count; }
    bool operator==(const IndexRange&) const = default;
};

/// The indices that are in both ranges. If there are none, the count is 0.
IndexRange overlap_of(IndexRange a, IndexRange b);

/// Cuts `whole` into the fewest ranges of at most `max_count`, with nearly equal lengths.
std::vector<IndexRange> split_evenly(IndexRange whole, int64_t max_count);

}  // namespace runnel
