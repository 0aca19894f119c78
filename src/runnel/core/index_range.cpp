#include "runnel/core/index_range.hpp"

#include <algorithm>

#include "runnel/core/shape.hpp"

namespace runnel {

IndexRange overlap_of(IndexRange a, IndexRange b) {
    const int64_t first = std::max(a.first, b.first);
    return {first, std::max<int64_t>(0, std::min(a.end(), b.end()) - first)};
}

std::vector<IndexRange> split_evenly(IndexRange whole, int64_t max_count) {
    std::vector<IndexRange> ranges;
    if (whole.count <= 0) return ranges;
    const int64_t length = ceil_div(whole.count, (whole.count - 1) / max_count + 1);
    for (int64_t first = whole.first; first < whole.end(); first += length) {
        ranges.push_back({first, std::min(length, whole.end() - first)});
    }
    return ranges;
}

}  // namespace runnel
