#include "viewer/ui/input_log.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <map>
#include <string_view>

namespace runnel::viewer {
namespace {

struct InputLog {
    std::vector<InputEvent> events;
    /// GLFW can only be asked where the pointer is now, which may be long after a click.
    ImVec2 pointer;
    GLFWkeyfun next_key = nullptr;
    GLFWcharfun next_character = nullptr;
    GLFWmousebuttonfun next_button = nullptr;
    GLFWcursorposfun next_motion = nullptr;
} input_log;

/// The name of the key alone; empty if it types a character, or is of no use in a text.
std::string editing_key_name(int key, int scancode, int modifiers) {
    static const std::map<int, const char*> named{
        {GLFW_KEY_LEFT, "left"},      {GLFW_KEY_RIGHT, "right"},
        {GLFW_KEY_UP, "up"},          {GLFW_KEY_DOWN, "down"},
        {GLFW_KEY_HOME, "home"},      {GLFW_KEY_END, "end"},
        {GLFW_KEY_PAGE_UP, "pageup"}, {GLFW_KEY_PAGE_DOWN, "pagedown"},
        {GLFW_KEY_ENTER, "enter"},    {GLFW_KEY_KP_ENTER, "enter"},
        {GLFW_KEY_TAB, "tab"},        {GLFW_KEY_BACKSPACE, "backspace"},
        {GLFW_KEY_DELETE, "delete"},  {GLFW_KEY_INSERT, "insert"},
        {GLFW_KEY_ESCAPE, "escape"},  {GLFW_KEY_F3, "f3"},
        {GLFW_KEY_F8, "f8"}};
    if (named.contains(key)) return named.at(key);
    if ((modifiers & GLFW_MOD_CONTROL) == 0) return {};
    if (key == GLFW_KEY_SPACE) return "space";
    const char* printed = glfwGetKeyName(key, scancode);
    if (printed == nullptr) return {};
    if (std::string_view(printed).size() == 1) return printed;
    // A layout without Latin letters has its shortcuts where a US keyboard has them.
    if (key < GLFW_KEY_A || key > GLFW_KEY_Z) return {};
    return {static_cast<char>('a' + key - GLFW_KEY_A)};
}

void log_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    input_log.next_key(window, key, scancode, action, modifiers);
    if (action == GLFW_RELEASE) return;
    std::string name = editing_key_name(key, scancode, modifiers);
    if (name.empty()) return;
    if ((modifiers & GLFW_MOD_ALT) != 0) name = "alt+" + name;
    if ((modifiers & GLFW_MOD_CONTROL) != 0) name = "ctrl+" + name;
    input_log.events.push_back({.key = name, .shift = (modifiers & GLFW_MOD_SHIFT) != 0});
}

void log_character(GLFWwindow* window, unsigned character) {
    input_log.next_character(window, character);
    input_log.events.push_back({.kind = InputEvent::Kind::character, .character = character});
}

void log_button(GLFWwindow* window, int button, int action, int modifiers) {
    using Kind = InputEvent::Kind;
    input_log.next_button(window, button, action, modifiers);
    const bool left = button == GLFW_MOUSE_BUTTON_LEFT;
    if (!left && action != GLFW_PRESS) return;
    const Kind left_kind = action == GLFW_PRESS ? Kind::press : Kind::release;
    input_log.events.push_back({.kind = left ? left_kind : Kind::other_press,
                                .shift = (modifiers & GLFW_MOD_SHIFT) != 0,
                                .at = input_log.pointer});
}

void log_motion(GLFWwindow* window, double x, double y) {
    input_log.next_motion(window, x, y);
    input_log.pointer = {static_cast<float>(x), static_cast<float>(y)};
}

}  // namespace

void log_input_of(GLFWwindow* window) {
    input_log.next_key = glfwSetKeyCallback(window, log_key);
    input_log.next_character = glfwSetCharCallback(window, log_character);
    input_log.next_button = glfwSetMouseButtonCallback(window, log_button);
    input_log.next_motion = glfwSetCursorPosCallback(window, log_motion);
}

const std::vector<InputEvent>& logged_input() {
    return input_log.events;
}

void clear_logged_input() {
    input_log.events.clear();
}

}  // namespace runnel::viewer
