#pragma once

#include <functional>

#include "runnel/compute/device.hpp"
#include "runnel/core/communicator.hpp"

namespace runnel::test {

using RankWork = std::function<void(Device& device, const std::shared_ptr<Communicator>& ranks)>;

/// Runs `work` as so many ranks, each a thread with a device of its own. It throws the first error
/// of any. That includes a message of the wrong size, and a rank that waits for one that has ended.
void on_ranks(int count, const RankWork& work);

}  // namespace runnel::test
