#pragma once

#include <chrono>
#include <deque>

#include "runnel/gl/context.hpp"

namespace runnel::gl {

/// Adds up the device time between each `start` and its `stop`.
class Timer {
public:
    explicit Timer(std::shared_ptr<Context> context) : context_(std::move(context)) {}

    void start();
    void stop();
    /// The total of the intervals that the device has finished so far. It never waits.
    double seconds();

private:
    bool uses_wall_clock() const { return context_->capabilities().quirks.timers_miss_compute; }
    void stamp();
    /// Adds the oldest interval to the total, waiting for it if necessary.
    void collect_oldest();

    std::shared_ptr<Context> context_;
    /// Alternating start and stop timestamps, oldest first.
    std::deque<Handle> pending_;
    std::deque<Handle> unused_;
    std::chrono::steady_clock::time_point wall_start_;
    double seconds_ = 0;
};

}  // namespace runnel::gl
