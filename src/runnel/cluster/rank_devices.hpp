#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/core/communicator.hpp"

namespace runnel {

/// Collective, unless `ranks` is null. Chooses this rank's device among those that match
/// `options.choice`, so that the ranks of a host spread over its GPUs, and sets `ranks_on_device`.
/// A choice with commas is a list, from which the ranks of a host take in turn.
DeviceOptions device_for_rank(Communicator* ranks, DeviceOptions options);

/// Takes the names of the cards that each rank could use, best first, and gives each rank an index
/// into its own list. A rank takes the card that the fewest have taken so far, and those with the
/// least choice go first.
std::vector<size_t> deal_cards(const std::vector<std::vector<std::string>>& cards_of_ranks);

}  // namespace runnel
