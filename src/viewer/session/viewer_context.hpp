#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "viewer/session/compiler.hpp"
#include "viewer/ui/printed_lines.hpp"
#include "viewer/ui/window.hpp"

namespace runnel::viewer {

/// What every panel shares: the window and device, messages, and work that waits for the frame's
/// end.
class ViewerContext {
public:
    Window window;
    Device device{Window::device_options()};
    /// Dear ImGui restores the GL state that it changes, so one guard serves the whole program.
    const Device::StateGuard guard = device.take_turn();
    /// Set this to save the next frame as a picture.
    bool wants_screenshot = false;
    PrintedLines printed;
    Compiler compiler;
    /// The last failed check that `attempt` caught, until the open sketch takes it.
    std::optional<CheckFailure> failure;

    /// Runs `action`, and shows any exception as an error. Returns false if it threw.
    bool attempt(const std::function<void()>& action);
    /// Attempts `action` between frames, when no panel refers to anything that it may replace. A
    /// slow action names its `activity`, which is shown meanwhile.
    void later(std::function<void()> action, const std::string& activity = {});
    bool has_pending() const { return !pending_.empty(); }
    void run_pending();
    void drop_pending() { pending_.clear(); }
    std::string activity() const { return compiler.busy() ? "Compiling" : activity_; }

    void show_error(const std::string& message);
    const std::vector<std::string>& errors() const { return errors_; }
    void dismiss_errors() { errors_.clear(); }

    void notify(const std::string& message);
    /// The last notice, or empty once it is a few seconds old.
    std::string notice() const;

private:
    std::deque<std::function<void()>> pending_;
    std::string activity_;
    std::vector<std::string> errors_;
    std::string notice_;
    double notice_time_ = 0;
};

}  // namespace runnel::viewer
