#pragma once

#include <optional>

#include "runnel/sketch/model/sketch.hpp"

// What passes through the socket between a program that steps a simulation and the window that
// follows it. The window asks for each frame, so a slow or hidden one costs the program nothing.

namespace runnel {

/// What the window wants to show.
struct LiveRequest {
    /// Empty for the field that the program chose.
    std::string field;
    /// Of an ensemble; otherwise 0.
    int64_t member = 0;

    bool operator==(const LiveRequest&) const = default;
};

/// A simulation at one moment.
struct LiveFrame {
    LiveRequest request;
    /// The sketch's title, fields and view, with numbers for all formulas. It has no passes, and
    /// the fields that are not in `values` have no cells.
    Sketch sketch;
    int64_t step = 0;
    /// As text; empty if the sketch has no `[time]`.
    std::string time;
    /// Names and values, in the sketch's order. A param's is its text.
    std::vector<std::pair<std::string, std::string>> params;
    std::vector<std::pair<std::string, double>> metrics;
    /// The shown field first, and then any other that its picture needs.
    std::vector<std::pair<std::string, HostArray>> values;
    int64_t members = 1;
    /// Why the simulation could not be read, if so.
    std::string error;
};

/// One end of the socket. One thread may send while another receives.
class LiveSocket {
public:
    /// Takes over the file descriptor.
    explicit LiveSocket(int descriptor) : descriptor_(descriptor) {}
    LiveSocket(const LiveSocket&) = delete;
    LiveSocket& operator=(const LiveSocket&) = delete;
    ~LiveSocket();

    /// These wait until the other end has taken it all, or has gone.
    void send(const LiveRequest& request) const;
    void send(const LiveFrame& frame) const;
    /// Whether `receive_request` has something to read, which may be the end.
    bool has_news() const;
    /// These wait, and return nothing once the other end has gone.
    std::optional<LiveRequest> receive_request() const;
    std::optional<LiveFrame> receive_frame() const;
    /// Ends the other threads' sending and receiving.
    void shut_down() const;

private:
    int descriptor_;
};

/// Whether the two frames' sketches are the same, so that only the values need replacing.
bool have_same_sketch(const LiveFrame& a, const LiveFrame& b);

}  // namespace runnel
