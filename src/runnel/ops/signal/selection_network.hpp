#pragma once

#include <vector>

namespace runnel {

/// Puts the lesser of two items in place `low`, and the greater in place `high`.
struct Exchange {
    int low;
    int high;
};

/// Exchanges that, whatever the `count` items are, leave in place `rank` what sorting would.
std::vector<Exchange> selection_network(int count, int rank);

}  // namespace runnel
