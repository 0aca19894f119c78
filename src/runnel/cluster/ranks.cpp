#include "runnel/cluster/ranks.hpp"

#include <unistd.h>

#include <cstdlib>

#include "runnel/cluster/agreement.hpp"
#include "runnel/cluster/mpi_communicator.hpp"
#include "runnel/cluster/mpi_loader.hpp"
#include "runnel/core/exit_status.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/run/rank_agreement.hpp"

namespace runnel {
namespace {

/// A process can start MPI only once.
struct Membership {
    bool has_tried = false;
    std::exception_ptr refusal;
    /// The process that joined. A fork of it is no rank.
    pid_t process = 0;
    std::unique_ptr<RankWatch> watch;
    std::shared_ptr<Communicator> ranks;
    int64_t counters = 0;
};

/// It is never destroyed, since MPI may be finalised after the program's static objects are gone.
Membership& membership() {
    static auto* const only = new Membership;
    return *only;
}

void at_mpi_finalize() {
    if (has_joined_ranks()) membership().watch->finish(true);
}

void at_process_exit(int status, void* /*unused*/) {
    if (!has_joined_ranks()) return;
    RankWatch& watch = *membership().watch;
    if (status != 0 && !watch.has_finished())
        watch.fail(status, format_text("the program exited with status {}", status));
    watch.finish(false);
}

void join(const RankLaunch& launch, bool shares_mpi) {
    const RunnelMpi& mpi = load_mpi(launch);
    // The programs that this one starts are no ranks, even if they outlive it.
    setenv("RUNNEL_MPI", "0", 1);
    int rank = 0;
    int size = 0;
    bool has_threads = false;
    if (const int code = mpi.start(shares_mpi, at_mpi_finalize, &rank, &size, &has_threads))
        throw_run_error("MPI does not start: {}", mpi.error_text(code));
    // An MPI that does not know its launcher makes each process a world of its own.
    if (size != launch.size) {
        mpi.finalize();
        throw_input_error(
            "the launcher started {} ranks, but MPI ({}) finds {}, so they do not match. Use that "
            "MPI's own mpirun, or choose the other with RUNNEL_MPI=openmpi or RUNNEL_MPI=mpich",
            launch.size, launch.mpi, size);
    }
    if (!has_threads) {
        throw_input_error("Runnel needs MPI to be started with {}",
                          shares_mpi ? "MPI_THREAD_MULTIPLE" : "MPI_THREAD_SERIALIZED");
    }
    Membership& own = membership();
    own.watch = std::make_unique<RankWatch>(mpi, launch.launcher, rank, size);
    own.ranks = make_mpi_communicator(*own.watch);
    own.process = getpid();
    on_exit(at_process_exit, nullptr);
    require_same(*own.ranks, "builds of Runnel", build_id());
}

std::shared_ptr<Communicator> join_once(bool shares_mpi) {
    Membership& own = membership();
    if (!std::exchange(own.has_tried, true)) {
        try {
            if (const std::optional<RankLaunch> launch = find_launch()) {
                undo_default_binding(*launch);
                if (launch->size > 1 || exchanges_with_itself()) join(*launch, shares_mpi);
            }
        } catch (...) {
            own.refusal = std::current_exception();
        }
    }
    if (own.refusal) std::rethrow_exception(own.refusal);
    return has_joined_ranks() ? own.ranks : nullptr;
}

}  // namespace

std::shared_ptr<Communicator> launched_ranks() {
    return join_once(true);
}

bool has_joined_ranks() {
    return membership().process == getpid();
}

void fail_ranks(int status, const std::string& message) {
    membership().watch->fail(status, message);
}

void allow_time_to_finish() {
    if (has_joined_ranks()) membership().watch->allow_time_to_finish();
}

int exit_status_on_ranks(const std::function<void(std::shared_ptr<Communicator>)>& work) {
    std::optional<RankLaunch> launch;
    const std::optional<Failure> failure = failure_of([&] {
        launch = find_launch();
        try {
            work(join_once(false));
        } catch (const PeerFailure&) {
            fail_ranks(1, "");
        }
    });
    if (has_joined_ranks()) {
        if (failure) fail_ranks(failure->status, failure->message);
        membership().watch->finish(false);
    }
    if (!failure) return 0;
    if (launch) {
        refuse_launch(*launch, *failure);
    } else {
        print_error(failure->message.c_str());
    }
    return failure->status;
}

SharedCounter::SharedCounter() : id_(membership().counters++) {}

int64_t SharedCounter::next(int64_t count) const {
    return membership().watch->take_numbers(id_, count);
}

}  // namespace runnel
