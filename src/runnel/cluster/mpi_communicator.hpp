#pragma once

#include <memory>

#include "runnel/cluster/rank_watch.hpp"
#include "runnel/core/communicator.hpp"

namespace runnel {

/// The watch must outlive the communicator.
std::shared_ptr<Communicator> make_mpi_communicator(RankWatch& watch);

}  // namespace runnel
