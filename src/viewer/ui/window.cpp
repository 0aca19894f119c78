#include "viewer/ui/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/driver_cache.hpp"
#include "runnel/gl/screen.hpp"
#include "viewer/ui/input_log.hpp"
#include "viewer/ui/key_names.hpp"
#include "viewer/ui/theme.hpp"

namespace runnel::viewer {
namespace {

/// The window's sizes at a scale of 100%.
constexpr int default_width = 1280;
constexpr int default_height = 720;
constexpr float min_width = 800;
constexpr float min_height = 540;

std::string glfw_problem() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no reason given";
}

/// The window's pending events. Each call counts one more event.
Window::Events& events_of(GLFWwindow* window) {
    auto& events = *static_cast<Window::Events*>(glfwGetWindowUserPointer(window));
    ++events.count;
    return events;
}

template <typename... Details>
void count_event(GLFWwindow* window, Details... /*details*/) {
    events_of(window);
}

/// Whether a Wayland compositor shows the window, directly or through Xwayland.
bool is_on_wayland(GLFWwindow* window) {
    const char* display = std::getenv("WAYLAND_DISPLAY");
    if (display != nullptr && *display != '\0') return true;
    // GLFW 3.3 cannot be asked for its platform, but only on Wayland has a window no position.
    int x = 0;
    glfwGetError(nullptr);
    glfwGetWindowPos(window, &x, nullptr);
    return glfwGetError(nullptr) != GLFW_NO_ERROR;
}

/// Starts GLFW, and describes the context that its windows are to have.
void start_glfw() {
    gl::reserve_driver_cache();
    if (glfwInit() == 0) {
        throw_run_error(
            "cannot open a window: {}. `runnel run` needs no display, nor does render() in Python",
            glfw_problem());
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, strict_by_environment() ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
}

/// Keys that went up during this frame, of which ImGui has not been told.
std::vector<int> late_releases;

}  // namespace

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

void with_hidden_context(const std::function<void()>& work) {
    start_glfw();
    struct Ending {
        ~Ending() { glfwTerminate(); }
    } const ending;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* hidden = glfwCreateWindow(16, 16, "", nullptr, nullptr);
    if (hidden == nullptr) throw_run_error("cannot open a context: {}", glfw_problem());
    glfwMakeContextCurrent(hidden);
    work();
}

Window::Window() {
    start_glfw();
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    window_ = glfwCreateWindow(default_width, default_height, "Runnel", nullptr, nullptr);
    if (window_ != nullptr) background_ = glfwCreateWindow(16, 16, "", nullptr, nullptr);
    if (background_ == nullptr) {
        const std::string problem = glfw_problem();
        glfwTerminate();
        throw_run_error("cannot open a window with OpenGL 4.3: {}", problem);
    }
    glfwMakeContextCurrent(window_);
    // On Wayland a hidden window does not count as minimized, and a synced swap waits until it is
    // shown again. The compositor prevents tearing anyway, and `App` caps the frame rate.
    is_synced_ = !is_on_wayland(window_);
    glfwSwapInterval(is_synced_ ? 1 : 0);
    // Our callbacks are set first, because ImGui's then chain to them.
    listen();
    log_input_of(window_);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
    if (IMGUI_VERSION_NUM < 18700) hold_keys_over_a_frame();
    ImGui_ImplOpenGL3_Init("#version 430 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

void Window::listen() {
    glfwSetWindowUserPointer(window_, &events_);
    glfwSetKeyCallback(window_,
                       [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
                           const std::string name = key_name(key, scancode, modifiers);
                           Events& events = events_of(window);
                           if (action == GLFW_PRESS && !name.empty()) events.keys.push_back(name);
                           const int code = javascript_code(key);
                           if (code == 0 || action == GLFW_REPEAT) return;
                           events.key_codes.emplace_back(code, action == GLFW_PRESS);
                       });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        if (character > '~') return;
        const std::string typed(1, static_cast<char>(character));
        events_of(window).keys.push_back(typed == " " ? "space" : lower_case(typed));
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        std::vector<std::string>& files = events_of(window).dropped_files;
        files.insert(files.end(), paths, paths + count);
        double x = 0;
        double y = 0;
        glfwGetCursorPos(window, &x, &y);
        events_of(window).dropped_at = {static_cast<float>(x), static_cast<float>(y)};
    });
    glfwSetCursorPosCallback(window_, count_event);
    glfwSetCursorEnterCallback(window_, count_event);
    glfwSetMouseButtonCallback(window_, count_event);
    glfwSetScrollCallback(window_, count_event);
    glfwSetFramebufferSizeCallback(window_, count_event);
}

// Before 1.87, ImGui misses a key that goes down and up again within one slow frame.
void Window::hold_keys_over_a_frame() {
    glfwSetKeyCallback(window_,
                       [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
                           if (action == GLFW_RELEASE) {
                               count_event(window);
                               late_releases.push_back(key);
                               return;
                           }
                           std::erase(late_releases, key);
                           ImGui_ImplGlfw_KeyCallback(window, key, scancode, action, modifiers);
                       });
}

DeviceOptions Window::device_options() {
    return {.adopt = glfwGetProcAddress};
}

Window::Events Window::poll() {
    if (!std::exchange(has_appeared_, true)) glfwShowWindow(window_);
    glfwPollEvents();
    return std::exchange(events_, {});
}

bool Window::wait(double seconds) {
    const double began = now();
    seconds < 0 ? glfwWaitEvents() : glfwWaitEventsTimeout(seconds);
    return seconds < 0 || now() - began < seconds || events_.count > 0 || closing();
}

void Window::wake() {
    glfwPostEmptyEvent();
}

float Window::units_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    // X11 counts a window in pixels, and Wayland in units that are already scaled.
    int units = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    if (scale <= 0 || units <= 0 || pixels <= 0) return 1;
    return scale * static_cast<float>(units) / static_cast<float>(pixels);
}

void Window::follow_scale() {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    if (scale == scale_ || scale <= 0) return;
    const float units = units_scale();
    glfwSetWindowSizeLimits(window_, static_cast<int>(min_width * units),
                            static_cast<int>(min_height * units), GLFW_DONT_CARE, GLFW_DONT_CARE);
    // ImGui recreates its GL objects in the next frame, with the new fonts.
    if (scale_ != 0) ImGui_ImplOpenGL3_DestroyDeviceObjects();
    apply_theme(units, scale / units);
    scale_ = scale;
}

std::array<int, 2> Window::size() const {
    std::array<int, 2> sides{};
    glfwGetWindowSize(window_, sides.data(), &sides[1]);
    const float units = units_scale();
    for (int& side : sides) side = static_cast<int>(std::lround(static_cast<float>(side) / units));
    return sides;
}

void Window::set_size(std::array<int, 2> size) {
    std::array<int, 2> room{};
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (int index = 0; index < count; ++index) {
        std::array<int, 2> area{};
        glfwGetMonitorWorkarea(monitors[index], nullptr, nullptr, area.data(), &area[1]);
        room = std::max(room, area);
    }
    const float units = units_scale();
    const std::array least{min_width, min_height};
    for (size_t axis = 0; axis < size.size(); ++axis) {
        const float wanted =
            std::min(static_cast<float>(size[axis]) * units, static_cast<float>(room[axis]));
        size[axis] = static_cast<int>(std::lround(std::max(wanted, least[axis] * units)));
    }
    if (count > 0) glfwSetWindowSize(window_, size[0], size[1]);
}

bool Window::maximized() const {
    return glfwGetWindowAttrib(window_, GLFW_MAXIMIZED) != 0;
}

void Window::maximize() {
    glfwMaximizeWindow(window_);
}

void Window::begin_frame() {
    follow_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Window::end_frame(Device& device, std::optional<HostArray>* capture) {
    ImGui::Render();
    clear_logged_input();
    for (const int key : std::exchange(late_releases, {})) {
        ImGui_ImplGlfw_KeyCallback(window_, key, 0, GLFW_RELEASE, 0);
    }
    gl::draw_on_window(*device.engine().context(), color::panel, [&] {
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        if (capture != nullptr) {
            int width = 0;
            int height = 0;
            glfwGetFramebufferSize(window_, &width, &height);
            *capture = HostArray({height, width}, gl::read_window(width, height));
        }
        glfwSwapBuffers(window_);
    });
}

void Window::in_background_context(const std::function<void()>& work) const {
    struct Release {
        ~Release() { glfwMakeContextCurrent(nullptr); }
    } const release;
    glfwMakeContextCurrent(background_);
    work();
}

bool Window::minimized() const {
    return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0;
}

bool Window::closing() const {
    return glfwWindowShouldClose(window_) != 0;
}

void Window::close() {
    glfwSetWindowShouldClose(window_, GLFW_TRUE);
}

void Window::stay_open() {
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
}

void Window::hide() {
    glfwHideWindow(window_);
}

void Window::set_title(const std::string& title) {
    glfwSetWindowTitle(window_, title.c_str());
}

void Window::copy_text(const std::string& text) {
    glfwSetClipboardString(window_, text.c_str());
}

}  // namespace runnel::viewer
