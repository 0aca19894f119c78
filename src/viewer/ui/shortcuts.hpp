#pragma once

#include <functional>
#include <string>
#include <vector>

namespace runnel::viewer {

struct Shortcut {
    /// As `Window::Events` names them.
    std::vector<std::string> keys;
    /// For the help overlay.
    std::string shown_as;
    std::string meaning;
    /// Gets the position of the key that was pressed.
    std::function<void(int which)> action;
};

void run_shortcut(const std::vector<Shortcut>& shortcuts, const std::string& key);

/// The overlay that lists the keys and what the mouse does. Its button clears `shown`.
void draw_help(const std::vector<Shortcut>& shortcuts, bool& shown);

}  // namespace runnel::viewer
