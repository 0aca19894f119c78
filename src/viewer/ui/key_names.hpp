#pragma once

#include <string>

// What GLFW's keys are called elsewhere.

namespace runnel::viewer {

/// The key's name in `Window::Events::keys`. Empty for a character, which the character callback
/// reports.
std::string key_name(int key, int scancode, int modifiers);
/// The JavaScript key code of a GLFW key, or 0 if it has none here.
int javascript_code(int key);

}  // namespace runnel::viewer
