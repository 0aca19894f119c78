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

    /// `poll` adds the job's rows to `results`. Does nothing while it is busy.
    void start(Job job, std::shared_ptr<Rows> results);
    /// Ends the job at its next row.
    void stop() { thread_.request_stop(); }
    /// Hands over what the job has reported or thrown.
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
    /// Last, so that it is stopped and joined first.
    std::jthread thread_;
};

}  // namespace runnel::viewer
