#pragma once

#include "runnel/cluster/launcher.hpp"
#include "runnel/cluster/mpi_module.hpp"

namespace runnel {

/// Loads the launcher's MPI and Runnel's module for it. Throws an InputError that says which of
/// them is missing.
const RunnelMpi& load_mpi(const RankLaunch& launch);

/// The linker's ID of the program or Python module that this code is in.
std::string build_id();

}  // namespace runnel
