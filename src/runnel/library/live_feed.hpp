#pragma once

#include <chrono>
#include <future>

#include "runnel/library/live_frame.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel {

/// Answers a window's requests for frames of a simulation. It only reads the simulation, never
/// waits for the window, and keeps its share of the time small.
class LiveFeed {
public:
    /// Takes over the socket. `field` is the one to show first; empty for the sketch's `[view]`.
    LiveFeed(int socket, const Sketch& sketch, const std::string& field);
    ~LiveFeed();

    /// Sends a frame if one is wanted and due. `version` must change whenever the state does.
    void serve(Device& device, SketchRun& simulation, int64_t version);
    bool is_closed() const { return is_closed_; }

private:
    using Clock = std::chrono::steady_clock;

    void take_requests();
    void read_frame(Device& device, SketchRun& simulation);

    LiveSocket socket_;
    std::string first_field_;
    std::optional<LiveRequest> wanted_;
    bool is_closed_ = false;

    /// The last frame. Its arrays are reused, since new memory is slow to fill.
    LiveFrame frame_;
    int64_t sent_version_ = -1;
    std::future<void> sending_;
    Clock::duration last_cost_{};
    Clock::time_point next_frame_;
};

}  // namespace runnel
