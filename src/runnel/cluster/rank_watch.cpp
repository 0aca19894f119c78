#include "runnel/cluster/rank_watch.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runnel/cluster/ranks.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/host_name.hpp"
#include "runnel/io/streams/file.hpp"

namespace runnel {
namespace {

using namespace std::chrono_literals;

constexpr auto watch_period = 5ms;

/// A wait only spins for this long, and then yields its core between polls.
constexpr auto spinning_time = 20us;
/// After this long it sleeps between them. MPI moves data only while it is polled, so a large
/// message gets the time that it would take on a slow link too.
constexpr auto waking_time = 5ms;
constexpr auto waking_time_per_byte = 10ns;
constexpr auto longest_sleep = 1ms;
constexpr int polls_between_sleeps = 8;

/// After the order to stop, a rank goes on for a moment, in which it may meet the same error.
constexpr auto time_to_begin_calls = 150ms;
/// Waits give up later than calls stop, so that no rank reads or writes a buffer that is gone.
constexpr auto time_to_end_waits = 400ms;
/// The time that ranks get to report, before they are ended where they stand.
constexpr auto time_to_report = 3s;
constexpr auto time_to_finish_files = 60s;
/// A rank that has failed, and hears nothing from rank 0, then ends the run by itself.
constexpr auto time_for_rank_0 = 10s;
/// The time for messages to arrive that a rank sent before it finished.
constexpr auto time_in_flight = 2s;

/// Waits until the launcher has taken what was written, which an abort could overtake. What MPI
/// then says of the abort, or of messages that the failure left unmatched, goes nowhere.
void close_output() {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        int unread = 0;
        for (int waits = 0; waits < 500 && ioctl(stream, FIONREAD, &unread) == 0 && unread > 0;
             ++waits)
            std::this_thread::sleep_for(1ms);
        dup2(nowhere, stream);
    }
}

}  // namespace

RankWatch::RankWatch(const RunnelMpi& mpi, RankLaunch::Launcher launcher, int rank, int size)
    : mpi_(mpi), launcher_(launcher), rank_(rank), size_(size), tally_(size) {
    thread_ = std::jthread([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            std::this_thread::sleep_for(watch_period);
            const std::scoped_lock lock(mutex_);
            if (!has_finished_) serve();
        }
    });
}

void RankWatch::complete(Requests requests, const Awaited& awaited,
                         const std::function<int(const RunnelMpi&)>& begin) {
    {
        const std::scoped_lock lock(mutex_);
        if (has_finished_) throw_run_error("MPI has been finalised");
        throw_if_stopped_for(time_to_begin_calls);
        if (awaited.ranks.empty()) ++collectives_;
        check(begin(mpi_));
    }
    const Clock::time_point began = Clock::now();
    wait_until(awaited.bytes, [&] {
        for (; !requests.empty(); requests = requests.subspan(1)) {
            bool is_done = false;
            check(mpi_.test(&requests.front(), &is_done));
            if (is_done) continue;
            throw_if_stopped_for(time_to_end_waits);
            require_present(awaited, began);
            return false;
        }
        return true;
    });
}

int64_t RankWatch::take_numbers(int64_t counter, int64_t count) {
    {
        const std::scoped_lock lock(mutex_);
        if (has_finished_) throw_run_error("MPI has been finalised");
        throw_if_stopped_for(0s);
        if (rank_ == 0) return (counters_[counter] += count) - count;
        number_.reset();
        post(0, {Kind::wants_number, counter, count});
    }
    int64_t number = 0;
    wait_until(0, [&] {
        throw_if_stopped_for(0s);
        number = number_.value_or(0);
        return number_.has_value();
    });
    return number;
}

void RankWatch::finish(bool is_finalizing) {
    if (has_finished_) return;
    {
        const std::scoped_lock lock(mutex_);
        is_finalizing_ = is_finalizing;
        report(0, "");
    }
    wait_until(0, [&] {
        if (!may_leave_) return false;
        flush_outbox();
        has_finished_ = true;
        return true;
    });
    thread_ = {};
    if (!is_finalizing) mpi_.finalize();
}

void RankWatch::fail(int status, const std::string& message) {
    std::fflush(nullptr);
    {
        const std::scoped_lock lock(mutex_);
        if (has_finished_) {
            if (!message.empty()) print_error(message.c_str());
            _exit(status);
        }
        // Without a message, and with no other rank's, nothing would end the run.
        const std::string text = message.empty() && !stopped_at_ ? "it failed" : message;
        failure_.emplace(Failure{std::max(status, 1), text}, Clock::now());
        report(failure_->first.status, text);
    }
    // Serving ends the process.
    while (true) wait_until(0, [] { return false; });
}

void RankWatch::wait_until(size_t bytes, const std::function<bool()>& is_done) {
    const Clock::time_point began = Clock::now();
    const Clock::duration awake = waking_time + waking_time_per_byte * static_cast<int64_t>(bytes);
    for (int64_t polls = 1;; ++polls) {
        const Clock::time_point now = Clock::now();
        {
            const std::scoped_lock lock(mutex_);
            if (is_done()) return;
            // The watch's thread seldom gets a lock that a wait takes again and again.
            if (now - std::max(began, served_at_) > longest_sleep) serve();
        }
        const Clock::duration waited = now - began;
        if (waited > awake && polls % polls_between_sleeps == 0) {
            std::this_thread::sleep_for(std::min<Clock::duration>(waited / 100, longest_sleep));
        } else if (waited > spinning_time) {
            std::this_thread::yield();
        }
    }
}

void RankWatch::check(int code) const {
    if (code != 0) throw_run_error("MPI failed: {}", mpi_.error_text(code));
}

void RankWatch::throw_if_stopped_for(Clock::duration grace) const {
    if (stopped_at_ && Clock::now() - *stopped_at_ >= grace) throw PeerFailure();
}

void RankWatch::require_present(const Awaited& awaited, Clock::time_point began) const {
    if (!gone_) return;
    const bool is_needed = awaited.ranks.empty()
                               ? collectives_ > gone_->collectives
                               : std::ranges::count(awaited.ranks, gone_->rank) > 0 &&
                                     Clock::now() - std::max(began, gone_->since) >
                                         time_in_flight + 10 * waking_time_per_byte *
                                                              static_cast<int64_t>(awaited.bytes);
    if (!is_needed) return;
    throw_run_error("rank {} has ended, and this call needs it; all ranks must make the same calls",
                    gone_->rank);
}

void RankWatch::post(int rank, Header header, const std::string& text) {
    Outgoing& message = outbox_.emplace_back();
    message.bytes = std::string(reinterpret_cast<const char*>(&header), sizeof header) + text;
    // A rank that cannot be reached is dead, and the deadlines deal with that.
    if (mpi_.send(RunnelMpi::control, message.bytes.data(), static_cast<int>(message.bytes.size()),
                  rank, &message.request) != 0) {
        outbox_.pop_back();
    }
}

void RankWatch::post_to_others(Header header) {
    for (int rank = 1; rank < size_; ++rank) post(rank, header);
}

void RankWatch::report(int status, const std::string& message) {
    const Header header{Kind::ended, status, collectives_};
    const std::string text = host_name() + "\n" + message;
    if (rank_ == 0) return record_ending(0, header, text);
    post(0, header, text);
}

void RankWatch::serve() {
    served_at_ = Clock::now();
    outbox_.remove_if([&](Outgoing& message) {
        bool is_done = false;
        return mpi_.test(&message.request, &is_done) != 0 || is_done;
    });
    // A probe that finds nothing lets MPI take in what the next one will find.
    for (int misses = 0; misses < 2 && !may_leave_;) {
        int sender = -1;
        int count = 0;
        if (mpi_.probe(&sender, &count) != 0 || sender < 0) {
            ++misses;
            continue;
        }
        std::string bytes(count, '\0');
        RunnelMpiRequest request{};
        int code = mpi_.receive(RunnelMpi::control, bytes.data(), count, sender, &request);
        for (bool is_done = false; code == 0 && !is_done;) code = mpi_.test(&request, &is_done);
        if (code != 0) continue;
        Header header{};
        std::memcpy(&header, bytes.data(), sizeof header);
        handle(sender, header, bytes.substr(sizeof header));
    }
    keep_deadlines();
}

void RankWatch::handle(int sender, const Header& header, const std::string& text) {
    switch (header.kind) {
        case Kind::ended: return record_ending(sender, header, text);
        case Kind::wants_number:
            post(sender, {Kind::number, counters_[header.first]});
            counters_[header.first] += header.second;
            return;
        case Kind::number: number_ = header.first; return;
        case Kind::gone:
            gone_ = Gone{static_cast<int>(header.first), header.second, Clock::now()};
            return;
        case Kind::stop: stopped_at_ = Clock::now(); return;
        case Kind::leave:
            if (header.first != 0) leave(static_cast<int>(header.first));
            may_leave_ = true;
            return;
    }
}

void RankWatch::record_ending(int sender, const Header& header, const std::string& text) {
    const size_t newline = text.find('\n');
    tally_.add(sender, text.substr(0, newline),
               {static_cast<int>(header.first), text.substr(newline + 1)});
    const auto announce = [&](Header news) {
        post_to_others(news);
        handle(0, news, {});
    };
    if (tally_.has_failure()) {
        if (!stopped_at_) announce({Kind::stop});
    } else if (tally_.have_all_ended()) {
        announce({Kind::leave});
    } else if (!gone_ || header.second < gone_->collectives) {
        announce({Kind::gone, sender, header.second});
    }
}

void RankWatch::keep_deadlines() {
    const Clock::time_point now = Clock::now();
    if (rank_ != 0) {
        if (stopped_at_ && now - *stopped_at_ > time_to_finish_files + time_for_rank_0)
            mpi_.abort(1);
        if (stopped_at_ || !failure_ || now - failure_->second < time_for_rank_0) return;
        tally_.add(rank_, host_name(), failure_->first);
        print_error(tally_.verdict().message.c_str());
        return mpi_.abort(failure_->first.status);
    }
    if (!stopped_at_) return;
    const Clock::duration limit =
        is_finishing_files_ && !tally_.has_ended(0) ? time_to_finish_files : time_to_report;
    if (!tally_.have_all_ended() && now - *stopped_at_ < limit) return;
    const Failure verdict = tally_.verdict();
    print_error(verdict.message.c_str());
    post_to_others({Kind::leave, verdict.status});
    flush_outbox();
    leave(verdict.status);
}

void RankWatch::flush_outbox() {
    const Clock::time_point give_up = Clock::now() + time_in_flight;
    for (Outgoing& message : outbox_) {
        bool is_done = false;
        while (mpi_.test(&message.request, &is_done) == 0 && !is_done && Clock::now() < give_up)
            std::this_thread::yield();
    }
}

// Each launcher has one way out that gives the status and prints nothing. Open MPI's complains of
// ranks that exit with a status, and Hydra can lose that status after a signal, so those get an
// abort. srun would report an abort as a kill, and gets an exit.
void RankWatch::leave(int status) {
    has_finished_ = true;
    // A rank that is still in a long kernel has not unwound.
    remove_pending_files();
    std::thread([status] {
        std::this_thread::sleep_for(time_to_report);
        _exit(status);
    }).detach();
    if (launcher_ != RankLaunch::Launcher::srun && rank_ != 0) {
        std::signal(SIGTERM, SIG_DFL);
        while (true) pause();
    }
    // The ranks that never reported are still cleaning up.
    if (!tally_.have_all_ended()) std::this_thread::sleep_for(time_to_end_waits);
    close_output();
    if (launcher_ != RankLaunch::Launcher::srun) mpi_.abort(status);
    if (!is_finalizing_) mpi_.finalize();
    _exit(status);
}

}  // namespace runnel
