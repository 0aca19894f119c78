#include "runnel/ops/signal/selection_network.hpp"

#include <algorithm>

namespace runnel {
namespace {

/// Batcher's odd-even merge of two sorted runs of `width` places from `first`, for the places that
/// lie `stride` apart. Places from `count` on stand for infinities, which never move.
void merge_runs(std::vector<Exchange>& network, int count, int first, int width, int stride) {
    const auto add = [&](int low) {
        if (low + stride < count) network.push_back({low, low + stride});
    };
    if (stride == width) return add(first);
    merge_runs(network, count, first, width, 2 * stride);
    merge_runs(network, count, first + stride, width, 2 * stride);
    for (int low = first + stride; low + stride < first + 2 * width; low += 2 * stride) add(low);
}

}  // namespace

std::vector<Exchange> selection_network(int count, int rank) {
    std::vector<Exchange> sorting;
    for (int width = 1; width < count; width *= 2) {
        for (int first = 0; first < count; first += 2 * width)
            merge_runs(sorting, count, first, width, 1);
    }
    // Going backwards, keep only the exchanges that the wanted place depends on.
    std::vector<Exchange> kept;
    std::vector<bool> matters(count);
    matters[rank] = true;
    std::for_each(sorting.rbegin(), sorting.rend(), [&](const Exchange& exchange) {
        if (!matters[exchange.low] && !matters[exchange.high]) return;
        matters[exchange.low] = matters[exchange.high] = true;
        kept.push_back(exchange);
    });
    std::ranges::reverse(kept);
    return kept;
}

}  // namespace runnel
