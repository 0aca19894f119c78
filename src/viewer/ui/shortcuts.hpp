#pragma once

#include <functional>
#include <string>
#include <vector>

namespace runnel::viewer {

struct Shortcut {
    /// The keys, as `Window::Events` names them. With none, `shown_as` is a heading of the help.
    std::vector<std::string> keys;
    /// The keys and their meaning, as the help overlay shows them. It leaves out empty ones.
    std::string shown_as;
    std::string meaning;
    /// `which` is the index in `keys` of the key that was pressed.
    std::function<void(int which)> action;
};

void run_shortcut(const std::vector<Shortcut>& shortcuts, const std::string& key);

/// The overlay that lists the keys and what the mouse does. Its button clears `shown`.
void draw_help(const std::vector<Shortcut>& shortcuts, bool& shown);

}  // namespace runnel::viewer
