#pragma once

#include <mutex>
#include <thread>

#include "bench/bench.hpp"
#include "viewer/session/viewer_context.hpp"

namespace runnel::viewer {

using Rows = std::vector<bench::Row>;

/// Runs one benchmark at a time on a thread and context of its own, so the window stays responsive.
class Worker {
public:
    using Report = std::function<void(const bench::Row&)>;
    using Job = std::function<void(Device&, const Report&)>;

    explicit Worker(ViewerContext& context) : context_(context) {}

    /// Starts a job, unless one is running. `poll` adds its rows to `results`.
    void start(Job job, std::shared_ptr<Rows> results);
    /// Ends the job at its next row.
    void stop() { thread_.request_stop(); }
    /// Delivers the job's new rows, and shows its error. Call it on the window's thread.
    void poll();

    bool busy() const { return results_ != nullptr; }
    bool fills(const std::shared_ptr<Rows>& results) const { return results_ == results; }

private:
    struct Outbox {
        Rows rows;
        std::exception_ptr error;
        bool done = false;
    };

    void work(const Job& job, const std::stop_token& stopping);

    ViewerContext& context_;
    std::shared_ptr<Rows> results_;
    std::mutex mutex_;
    Outbox outbox_;
    /// Declared last, so that the thread is stopped and joined before the rest is destroyed.
    std::jthread thread_;
};

}  // namespace runnel::viewer
