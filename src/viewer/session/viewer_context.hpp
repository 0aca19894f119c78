#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "viewer/ui/printed_lines.hpp"
#include "viewer/ui/window.hpp"

namespace runnel::viewer {

/// What every panel shares: the window and device, messages, and work that waits for the frame's
/// end.
class ViewerContext {
public:
    Window window;
    Device device{Window::device_options()};
    /// Dear ImGui puts back what it changes, so nothing needs setting aside for each launch.
    const Device::StateGuard guard = device.take_turn();
    /// The next frame is saved as a picture.
    bool wants_screenshot = false;
    PrintedLines printed;
    /// The last that `attempt` caught, until someone takes it.
    std::optional<CheckFailure> failure;

    /// Runs `action`, and shows what it throws. False if it threw.
    bool attempt(const std::function<void()>& action);
    /// Attempts it between frames, when no panel holds on to what it may replace. A slow one names
    /// its `activity`, which is shown meanwhile.
    void later(std::function<void()> action, const std::string& activity = {});
    bool has_pending() const { return !pending_.empty(); }
    void run_pending();
    void drop_pending() { pending_.clear(); }
    const std::string& activity() const { return activity_; }

    void show_error(const std::string& message);
    const std::vector<std::string>& errors() const { return errors_; }
    void dismiss_errors() { errors_.clear(); }

    void notify(const std::string& message);
    /// The last notice, until it is some seconds old.
    std::string notice() const;

private:
    std::deque<std::function<void()>> pending_;
    std::string activity_;
    std::vector<std::string> errors_;
    std::string notice_;
    double notice_time_ = 0;
};

}  // namespace runnel::viewer
