#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <span>
#include <thread>

#include "runnel/cluster/failure_tally.hpp"
#include "runnel/cluster/launcher.hpp"
#include "runnel/cluster/mpi_module.hpp"

namespace runnel {

/// Keeps a rank in touch with the others, whatever its main thread is doing. A thread of its own
/// answers control messages, and all calls to MPI go through its lock.
///
/// Each rank tells rank 0 how it ended. On the first failure, rank 0 tells all to stop, and their
/// calls begin to throw a PeerFailure, so that they unwind and clean up. Once all have reported, or
/// their time is up, rank 0 prints one message and tells all to leave.
class RankWatch {
public:
    using Requests = std::span<RunnelMpiRequest>;

    /// What a wait depends on.
    struct Awaited {
        /// The bytes that move, for which the wait stays awake longer.
        size_t bytes = 0;
        /// The ranks that take part; empty for all.
        std::span<const int> ranks;
    };

    RankWatch(const RunnelMpi& mpi, RankLaunch::Launcher launcher, int rank, int size);

    int rank() const { return rank_; }
    int size() const { return size_; }

    /// Begins requests through `begin`, which returns MPI's error code, and waits for them.
    void complete(Requests requests, const Awaited& awaited,
                  const std::function<int(const RunnelMpi&)>& begin);
    /// Fetches and adds to one of rank 0's counters.
    int64_t take_numbers(int64_t counter, int64_t count);

    /// Waits until all ranks have finished, and leaves MPI. If one fails, the process ends instead.
    /// `is_finalizing` says that the call comes from inside MPI_Finalize.
    void finish(bool is_finalizing);
    bool has_finished() const { return has_finished_; }
    void allow_time_to_finish() { is_finishing_files_ = true; }
    [[noreturn]] void fail(int status, const std::string& message);

private:
    using Clock = std::chrono::steady_clock;

    enum class Kind : int64_t {
        /// To rank 0. `first` is the exit status, and `second` the count of collectives made. The
        /// text has the host, and after a newline the message.
        ended,
        /// To rank 0. `first` is the counter, and `second` how many numbers are taken.
        wants_number,
        /// `first` is the counter's value.
        number,
        /// Rank `first` has finished, after `second` collectives.
        gone,
        stop,
        /// `first` is the exit status.
        leave,
    };
    struct Header {
        Kind kind;
        int64_t first = 0;
        int64_t second = 0;
    };
    struct Outgoing {
        std::string bytes;
        RunnelMpiRequest request{};
    };
    struct Gone {
        int rank;
        int64_t collectives;
        Clock::time_point since;
    };

    /// Polls `is_done` under the lock. It spins at first, and later sleeps between polls.
    void wait_until(size_t bytes, const std::function<bool()>& is_done);

    // These need the lock.
    void check(int code) const;
    void throw_if_stopped_for(Clock::duration grace) const;
    void require_present(const Awaited& awaited, Clock::time_point began) const;
    void post(int rank, Header header, const std::string& text = {});
    void post_to_others(Header header);
    void report(int status, const std::string& message);
    void serve();
    void handle(int sender, const Header& header, const std::string& text);
    void record_ending(int sender, const Header& header, const std::string& text);
    void keep_deadlines();
    void flush_outbox();
    [[noreturn]] void leave(int status);

    const RunnelMpi& mpi_;
    const RankLaunch::Launcher launcher_;
    const int rank_;
    const int size_;

    std::mutex mutex_;
    std::list<Outgoing> outbox_;
    Clock::time_point served_at_;
    int64_t collectives_ = 0;
    std::optional<int64_t> number_;
    /// The rank that finished after the fewest collectives, of those that have.
    std::optional<Gone> gone_;
    std::optional<Clock::time_point> stopped_at_;
    /// This rank's own failure, and when it was reported.
    std::optional<std::pair<Failure, Clock::time_point>> failure_;
    bool is_finalizing_ = false;
    bool may_leave_ = false;
    std::atomic<bool> is_finishing_files_ = false;
    std::atomic<bool> has_finished_ = false;

    // Only rank 0 uses these.
    FailureTally tally_;
    std::map<int64_t, int64_t> counters_;

    std::jthread thread_;
};

}  // namespace runnel
