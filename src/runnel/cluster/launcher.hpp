#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "runnel/core/exit_status.hpp"

namespace runnel {

/// What started this process as one of its ranks, as the environment tells before MPI is loaded.
struct RankLaunch {
    enum class Launcher { open_mpi, hydra, srun };

    Launcher launcher = Launcher::open_mpi;
    /// The module that speaks its protocol, "openmpi" or "mpich". It is empty if `srun` offers
    /// none.
    std::string mpi;
    int rank = 0;
    int size = 1;
    /// The rank's place among those of its host.
    int local_rank = 0;
    /// The launcher's own process on this host.
    pid_t process = 0;
};

/// Nothing if there is no launcher, if RUNNEL_MPI is 0, or if this process has only inherited the
/// environment of a rank. Scripts, `time` and profilers between the launcher and it do not count.
std::optional<RankLaunch> find_launch();

/// The folder in which the launcher is installed, such as /usr; empty if that is not known.
std::filesystem::path launcher_prefix(const RankLaunch& launch);

/// MPICH's ranks inherit a socket to their launcher, which Python's `subprocess` closes by default.
bool has_lost_socket(const RankLaunch& launch);

/// Prints why this rank cannot start MPI, and has the launcher end the ranks that wait for it. If
/// all ranks call this, one prints. The process must then exit with the status.
void refuse_launch(const RankLaunch& launch, const Failure& failure);

/// Open MPI binds up to two ranks to one core each unless it is told otherwise, which starves
/// llvmpipe and the threads that copy. This undoes that, and leaves any binding that was asked for.
void undo_default_binding(const RankLaunch& launch);

/// Whether the launcher passes this rank's standard error on to a terminal.
bool reaches_terminal(const RankLaunch& launch);

}  // namespace runnel
