#pragma once

#include <future>

#include "runnel/library/live_frame.hpp"
#include "viewer/canvas/canvas.hpp"
#include "viewer/ui/chart.hpp"

namespace runnel::viewer {

/// The window of Python's `Simulation.view`. Another process steps the simulation, and sends the
/// shown field; here it lies in a sketch with no passes, which the ordinary canvas draws.
class LiveWindow {
public:
    /// Takes over the socket that the frames come through.
    explicit LiveWindow(int socket);
    ~LiveWindow();

    /// Returns when the window is closed, or the other process has gone.
    void run();

private:
    /// Returns false if no more frames will come.
    bool take_frame();
    void show(LiveFrame frame);
    void record_metrics(const LiveFrame& frame);
    void ask_for_frame();
    LiveRequest wanted() const;
    /// Whether the canvas has the values of the field that the user chose.
    bool has_values() const;
    void take_key(const std::string& key);
    void save_picture();

    void draw();
    void draw_controls();
    void draw_status_bar();
    void write_status();

    ViewerContext context_;
    LiveSocket socket_;
    std::future<std::optional<LiveFrame>> receiving_;
    /// The request that has had no answer yet.
    std::optional<LiveRequest> asked_;
    /// A frame has come since the window was last drawn.
    bool is_fresh_ = false;

    /// The last frame without its values. It and these two are empty until the first has come.
    LiveFrame frame_;
    std::optional<Player> player_;
    std::optional<Canvas> canvas_;
    std::vector<Series> metrics_;
    size_t plotted_metric_ = SIZE_MAX;
    /// The member of an ensemble that the user has chosen.
    int64_t member_ = 0;

    int64_t frames_ = 0;
    int64_t events_seen_ = 0;
    /// Frames since the last event, action or new values.
    int64_t idle_frames_ = 0;
};

}  // namespace runnel::viewer
