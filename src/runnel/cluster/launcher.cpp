#include "runnel/cluster/launcher.hpp"

#include <sched.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// The variables in which a launcher tells a rank its place.
struct LaunchVariables {
    RankLaunch::Launcher launcher;
    const char* rank;
    const char* size;
    const char* local_rank;
};

// An mpirun inside a Slurm job passes Slurm's variables on, so Slurm comes last. A batch script has
// SLURM_PROCID and SLURM_NTASKS too, but only srun sets the step's count.
constexpr std::array<LaunchVariables, 4> known_launchers{{
    {RankLaunch::Launcher::open_mpi, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK"},
    {RankLaunch::Launcher::hydra, "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
    {RankLaunch::Launcher::srun, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
    {RankLaunch::Launcher::hydra, "PMI_RANK", "PMI_SIZE", "PMI_RANK"},
}};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::optional<int64_t> count_in(const char* name) {
    return as_integer(parse_number(variable(name)), 0, INT_MAX);
}

/// Empty if the process is gone, or is another user's.
std::string process_file(pid_t process, const char* name) {
    std::ostringstream text;
    text << std::ifstream(format_text("/proc/{}/{}", process, name)).rdbuf();
    return text.str();
}

std::filesystem::path process_link(pid_t process, const char* name) {
    std::error_code unknown;
    return std::filesystem::read_symlink(format_text("/proc/{}/{}", process, name), unknown);
}

pid_t parent_of(pid_t process) {
    const std::string status = process_file(process, "status");
    const size_t line = status.find("\nPPid:");
    pid_t parent = 0;
    if (line != std::string::npos) std::istringstream(status.substr(line + 6)) >> parent;
    return parent;
}

bool has_same_place(pid_t process, const LaunchVariables& names) {
    const std::string environment = '\0' + process_file(process, "environ");
    const auto has = [&](const char* name) {
        return environment.find('\0' + format_text("{}={}", name, variable(name)) + '\0') !=
               std::string::npos;
    };
    return has(names.rank) && has(names.size);
}

/// A program that has loaded MPI or Runnel's Python module is the rank itself. Any other is taken
/// for a wrapper: if it is not, its children are refused for their different options, whereas
/// copies would write over each other.
bool is_the_rank(pid_t process) {
    const std::string maps = process_file(process, "maps");
    return maps.find("/libmpi") != std::string::npos ||
           maps.find("/runnel/_core.") != std::string::npos;
}

std::string mpi_for(RankLaunch::Launcher launcher) {
    if (launcher == RankLaunch::Launcher::open_mpi) return "openmpi";
    if (launcher == RankLaunch::Launcher::hydra) return "mpich";
    if (count_in("PMIX_RANK")) return "openmpi";
    return count_in("PMI_RANK") ? "mpich" : "";
}

/// Open MPI 4 passes the user's options on in variables. In version 5, only the command line of
/// mpirun has them, and a rank on another host cannot see that.
bool may_have_asked_to_bind(const RankLaunch& launch) {
    std::string settings = process_file(getpid(), "environ");
    if (variable("OMPI_MCA_orte_bound_at_launch").empty()) {
        if (process_link(launch.process, "exe").filename() != "prte") return true;
        settings += process_file(launch.process, "cmdline");
    }
    const std::array wishes{"binding_policy", "mapping_policy", "_cpu_set",  "_cpu_list",
                            "cpus_per_rank",  "rankfile",       "rank_file", "-bind-to",
                            "-map-by",        "-cpu-set",       "-cpu-list", "-cpus-per"};
    return std::ranges::any_of(
        wishes, [&](const char* wish) { return settings.find(wish) != std::string::npos; });
}

std::optional<RankLaunch> read_launch() {
    const std::string setting = variable("RUNNEL_MPI");
    if (setting == "0") return std::nullopt;
    for (const LaunchVariables& names : known_launchers) {
        const auto rank = count_in(names.rank);
        const auto size = count_in(names.size);
        const auto local_rank = count_in(names.local_rank);
        if (!rank || !size || !local_rank) continue;
        if (!setting.empty() && !listed("1 openmpi mpich", setting))
            throw_input_error("RUNNEL_MPI is '{}', and must be 0, 1, openmpi or mpich", setting);
        // `srun --pty bash` gives a shell, in which only task 0 takes commands.
        if (names.launcher == RankLaunch::Launcher::srun && count_in("SLURM_PTY_PORT")) break;
        pid_t process = getppid();
        for (; has_same_place(process, names); process = parent_of(process)) {
            if (is_the_rank(process)) return std::nullopt;
        }
        return RankLaunch{.launcher = names.launcher,
                          .mpi = setting.size() > 1 ? setting : mpi_for(names.launcher),
                          .rank = static_cast<int>(*rank),
                          .size = static_cast<int>(*size),
                          .local_rank = static_cast<int>(*local_rank),
                          .process = process};
    }
    return std::nullopt;
}

}  // namespace

std::optional<RankLaunch> find_launch() {
    // A rank changes its environment for its children, so this is read once.
    static const std::optional<RankLaunch> launch = read_launch();
    return launch;
}

std::filesystem::path launcher_prefix(const RankLaunch& launch) {
    return process_link(launch.process, "exe").parent_path().parent_path();
}

bool has_lost_socket(const RankLaunch& launch) {
    const std::optional<int64_t> socket = count_in("PMI_FD");
    if (!socket || launch.launcher == RankLaunch::Launcher::open_mpi) return false;
    struct stat status {};
    return fstat(static_cast<int>(*socket), &status) != 0 || !S_ISSOCK(status.st_mode);
}

// Ranks without MPI cannot agree on who prints. Where rank 0's end brings that of the others, one
// that is still here after a wait has a problem of its own. Elsewhere each host's first rank
// prints.
void refuse_launch(const RankLaunch& launch, const Failure& failure) {
    using namespace std::chrono_literals;
    const std::optional<int64_t> socket = count_in("PMI_FD");
    const bool aborts = launch.launcher == RankLaunch::Launcher::hydra && launch.size > 1 &&
                        socket && !has_lost_socket(launch);
    const bool ends_all = aborts || launch.launcher == RankLaunch::Launcher::open_mpi;
    if (launch.rank > 0) std::this_thread::sleep_for(ends_all ? 4s : 1s);
    if (ends_all || launch.rank == 0 || launch.local_rank == 0)
        print_error(failure.message.c_str());
    if (!aborts) return;
    // Hydra overlooks a rank that exits before MPI starts, so it gets the abort of its protocol,
    // PMI. That must not overtake the message.
    std::this_thread::sleep_for(200ms);
    const std::string command = format_text("cmd=abort exitcode={}\n", failure.status);
    send(static_cast<int>(*socket), command.data(), command.size(), MSG_NOSIGNAL);
}

void undo_default_binding(const RankLaunch& launch) {
    if (launch.launcher != RankLaunch::Launcher::open_mpi || may_have_asked_to_bind(launch)) return;
    cpu_set_t own;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof own, &own) != 0 ||
        sched_getaffinity(launch.process, sizeof allowed, &allowed) != 0) {
        return;
    }
    // More ranks are bound to a socket each, which keeps them near their memory.
    const int64_t ranks_here = count_in("OMPI_COMM_WORLD_LOCAL_SIZE").value_or(1);
    if (CPU_COUNT(&own) * ranks_here >= CPU_COUNT(&allowed)) return;
    std::error_code unknown;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", unknown))
        sched_setaffinity(std::stoi(thread.path().filename()), sizeof allowed, &allowed);
}

bool reaches_terminal(const RankLaunch& launch) {
    // A wrapper may have sent it to a file instead.
    if (!process_link(getpid(), "fd/2").string().starts_with("pipe:")) return false;
    const std::string file = process_link(launch.process, "fd/2");
    return file.starts_with("/dev/pts/") || file.starts_with("/dev/tty");
}

}  // namespace runnel
