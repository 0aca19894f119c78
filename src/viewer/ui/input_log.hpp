#pragma once

#include <imgui.h>

#include <string>
#include <vector>

struct GLFWwindow;

// The keys and clicks since the last frame, in the order they came. Dear ImGui keeps only which
// keys are down, so a slow frame loses that order, and a second press of the same key.

namespace runnel::viewer {

struct InputEvent {
    /// `press` and `release` are of the left mouse button, and `other_press` of any other.
    enum class Kind { key, character, press, release, other_press };

    Kind kind = Kind::key;
    /// A key's name, after "ctrl+" and then "alt+" if those are held: "left", "ctrl+z", "ctrl+/".
    /// A key that types a character is reported as that character alone.
    std::string key;
    char32_t character = 0;
    bool shift = false;
    /// Where the pointer was.
    ImVec2 at;
};

/// Starts the log. It chains to the callbacks that the window has by then.
void log_input_of(GLFWwindow* window);
const std::vector<InputEvent>& logged_input();
void clear_logged_input();

}  // namespace runnel::viewer
