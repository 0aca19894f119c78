#include "viewer/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <chrono>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/gl/screen.hpp"
#include "viewer/theme.hpp"

namespace runnel::viewer {
namespace {

/// At a scale of 100%.
constexpr int usual_width = 1280;
constexpr int usual_height = 720;
constexpr float least_width = 1120;
constexpr float least_height = 600;

std::string glfw_problem() {
    const char* text = nullptr;
    glfwGetError(&text);
    return text != nullptr ? text : "no reason given";
}

/// Nothing for a key that types a character, which arrives by itself in the keyboard's layout.
std::string key_name(int key, int scancode, int modifiers) {
    switch (key) {
        case GLFW_KEY_F1: return "f1";
        case GLFW_KEY_ESCAPE: return "escape";
        case GLFW_KEY_UP: return "up";
        case GLFW_KEY_DOWN: return "down";
        default: break;
    }
    const char* letter = glfwGetKeyName(key, scancode);
    if ((modifiers & GLFW_MOD_CONTROL) == 0 || letter == nullptr) return {};
    return ((modifiers & GLFW_MOD_SHIFT) != 0 ? "ctrl+shift+" : "ctrl+") + std::string(letter);
}

/// Counts an event.
Window::Events& events_of(GLFWwindow* window) {
    auto& events = *static_cast<Window::Events*>(glfwGetWindowUserPointer(window));
    ++events.count;
    return events;
}

template <typename... Details>
void count_event(GLFWwindow* window, Details... /*details*/) {
    events_of(window);
}

/// Keys that went up during this frame, of which ImGui has not been told.
std::vector<int> late_releases;

}  // namespace

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

Window::Window() {
    if (glfwInit() == 0) {
        fail("cannot open a window: {}. `runnel run` needs no display; see `runnel --help`",
             glfw_problem());
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, strict_by_environment() ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    window_ = glfwCreateWindow(usual_width, usual_height, "Runnel", nullptr, nullptr);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    if (window_ != nullptr) background_ = glfwCreateWindow(16, 16, "", nullptr, nullptr);
    if (background_ == nullptr) {
        const std::string problem = glfw_problem();
        glfwTerminate();
        fail("cannot open a window with OpenGL 4.3: {}", problem);
    }
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    // Before ImGui's callbacks, which call on to these.
    listen();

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
                           if (action != GLFW_RELEASE && !name.empty()) events.keys.push_back(name);
                       });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        if (character > '~') return;
        const std::string typed(1, static_cast<char>(character));
        events_of(window).keys.push_back(typed == " " ? "space" : lower_case(typed));
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        std::vector<std::string>& files = events_of(window).dropped_files;
        files.insert(files.end(), paths, paths + count);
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
    glfwPollEvents();
    return std::exchange(events_, {});
}

void Window::wait(double seconds) {
    seconds < 0 ? glfwWaitEvents() : glfwWaitEventsTimeout(seconds);
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::follow_scale() {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    if (scale == scale_ || scale <= 0) return;
    // X11 counts a window in pixels, and Wayland in units that are already scaled.
    int units = 0;
    int pixels = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    const float pixels_per_unit =
        units > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1;
    const float units_scale = scale / pixels_per_unit;
    glfwSetWindowSizeLimits(window_, static_cast<int>(least_width * units_scale),
                            static_cast<int>(least_height * units_scale), GLFW_DONT_CARE,
                            GLFW_DONT_CARE);
    // The next frame makes them again, with the new fonts.
    if (scale_ != 0) ImGui_ImplOpenGL3_DestroyDeviceObjects();
    apply_theme(units_scale, pixels_per_unit);
    scale_ = scale;
}

void Window::begin_frame() {
    follow_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Window::end_frame(Device& device, std::optional<HostArray>* capture) {
    ImGui::Render();
    for (const int key : std::exchange(late_releases, {})) {
        ImGui_ImplGlfw_KeyCallback(window_, key, 0, GLFW_RELEASE, 0);
    }
    gl::draw_on_window(*device.context(), colour::panel, [&] {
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

bool Window::minimised() const {
    return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0;
}

bool Window::closing() const {
    return glfwWindowShouldClose(window_) != 0;
}

void Window::close() {
    glfwSetWindowShouldClose(window_, GLFW_TRUE);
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
