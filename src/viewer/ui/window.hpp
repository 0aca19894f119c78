#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "runnel/compute/engine.hpp"
#include "runnel/core/host_array.hpp"

struct GLFWwindow;

namespace runnel::viewer {

/// Seconds on a steady clock.
double now();

/// For a process with no `Window`: runs `work` with a context like a window's current.
void with_hidden_context(const std::function<void()>& work);

/// The desktop window, with its OpenGL context and Dear ImGui.
class Window {
public:
    /// What happened since the last frame, beyond what ImGui sees.
    struct Events {
        /// The keys that were pressed, such as "r", "?", "space", "f1", "alt+up" and
        /// "ctrl+shift+s".
        std::vector<std::string> keys;
        /// JavaScript's codes for the keys that went down or up, with true for down.
        std::vector<std::pair<int, bool>> key_codes;
        std::vector<std::string> dropped_files;
        /// Where the mouse was at the drop. ImGui does not follow it while another program drags.
        std::pair<float, float> dropped_at;
        /// The number of events of every kind, including those of the mouse and the window.
        int count = 0;
    };

    Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Options for a `Device` that adopts whichever of this window's contexts is current.
    static DeviceOptions device_options();

    Events poll();
    /// Sleeps until an event, `wake` or the timeout, which never comes if `seconds` is negative.
    /// Returns false on a timeout.
    bool wait(double seconds);
    /// Ends a `wait`. Any thread may call it.
    static void wake();

    void begin_frame();
    /// `capture`, if not null, gets the frame's pixels.
    void end_frame(Device& device, std::optional<HostArray>* capture);

    /// Runs `work` with a second context on the window's device current. One thread at a time.
    void in_background_context(const std::function<void()>& work) const;

    /// Whether `end_frame` asks to wait for the display's refresh.
    bool is_synced() const { return is_synced_; }
    bool minimized() const;
    bool closing() const;
    void close();
    void stay_open();
    void hide();
    /// The width and height at a scale of 100%.
    std::array<int, 2> size() const;
    /// Sets that size, as far as the screen has room for it. The window appears at the first
    /// `poll`, so a call before that shows no jump.
    void set_size(std::array<int, 2> size);
    bool maximized() const;
    void maximize();
    void set_title(const std::string& title);
    void copy_text(const std::string& text);

private:
    void listen();
    void hold_keys_over_a_frame();
    void follow_scale();
    /// How many of the window's units make one at a scale of 100%.
    float units_scale() const;

    GLFWwindow* window_ = nullptr;
    GLFWwindow* background_ = nullptr;
    Events events_;
    float scale_ = 0;
    bool is_synced_ = false;
    bool has_appeared_ = false;
};

}  // namespace runnel::viewer
