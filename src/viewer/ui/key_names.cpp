#include "viewer/ui/key_names.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <map>

#include "runnel/core/text.hpp"

namespace runnel::viewer {

std::string key_name(int key, int scancode, int modifiers) {
    static const std::map<int, std::string> names{
        {GLFW_KEY_ESCAPE, "escape"},     {GLFW_KEY_UP, "up"},       {GLFW_KEY_DOWN, "down"},
        {GLFW_KEY_LEFT, "left"},         {GLFW_KEY_RIGHT, "right"}, {GLFW_KEY_PAGE_UP, "pageup"},
        {GLFW_KEY_PAGE_DOWN, "pagedown"}};
    std::string prefix;
    if ((modifiers & GLFW_MOD_CONTROL) != 0) prefix += "ctrl+";
    if ((modifiers & GLFW_MOD_ALT) != 0) prefix += "alt+";
    const bool types_nothing = !prefix.empty();
    if ((modifiers & GLFW_MOD_SHIFT) != 0) prefix += "shift+";
    if (names.contains(key)) return prefix + names.at(key);
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12)
        return prefix + "f" + std::to_string(key - GLFW_KEY_F1 + 1);
    if (!types_nothing) return {};
    const char* letter = glfwGetKeyName(key, scancode);
    const bool is_digit = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
    const bool is_foreign = key >= GLFW_KEY_A && key <= GLFW_KEY_Z && letter != nullptr &&
                            static_cast<unsigned char>(*letter) > '~';
    // On a French or Cyrillic layout, such a key goes by what an American one has in its place.
    if (is_digit || is_foreign) return prefix + lower_case(std::string(1, static_cast<char>(key)));
    return letter == nullptr ? "" : prefix + letter;
}

int javascript_code(int key) {
    const auto within = [key](int first, int last) { return key >= first && key <= last; };
    if (key == GLFW_KEY_SPACE || within(GLFW_KEY_0, GLFW_KEY_9) || within(GLFW_KEY_A, GLFW_KEY_Z)) {
        return key;
    }
    if (within(GLFW_KEY_KP_0, GLFW_KEY_KP_9)) return 96 + key - GLFW_KEY_KP_0;
    if (within(GLFW_KEY_F1, GLFW_KEY_F12)) return 112 + key - GLFW_KEY_F1;
    static const std::map<int, int> others{{GLFW_KEY_BACKSPACE, 8},
                                           {GLFW_KEY_TAB, 9},
                                           {GLFW_KEY_ENTER, 13},
                                           {GLFW_KEY_KP_ENTER, 13},
                                           {GLFW_KEY_LEFT_SHIFT, 16},
                                           {GLFW_KEY_RIGHT_SHIFT, 16},
                                           {GLFW_KEY_LEFT_CONTROL, 17},
                                           {GLFW_KEY_RIGHT_CONTROL, 17},
                                           {GLFW_KEY_LEFT_ALT, 18},
                                           {GLFW_KEY_RIGHT_ALT, 18},
                                           {GLFW_KEY_ESCAPE, 27},
                                           {GLFW_KEY_PAGE_UP, 33},
                                           {GLFW_KEY_PAGE_DOWN, 34},
                                           {GLFW_KEY_END, 35},
                                           {GLFW_KEY_HOME, 36},
                                           {GLFW_KEY_LEFT, 37},
                                           {GLFW_KEY_UP, 38},
                                           {GLFW_KEY_RIGHT, 39},
                                           {GLFW_KEY_DOWN, 40},
                                           {GLFW_KEY_INSERT, 45},
                                           {GLFW_KEY_DELETE, 46},
                                           {GLFW_KEY_SEMICOLON, 186},
                                           {GLFW_KEY_EQUAL, 187},
                                           {GLFW_KEY_COMMA, 188},
                                           {GLFW_KEY_MINUS, 189},
                                           {GLFW_KEY_PERIOD, 190},
                                           {GLFW_KEY_SLASH, 191},
                                           {GLFW_KEY_GRAVE_ACCENT, 192},
                                           {GLFW_KEY_LEFT_BRACKET, 219},
                                           {GLFW_KEY_BACKSLASH, 220},
                                           {GLFW_KEY_RIGHT_BRACKET, 221},
                                           {GLFW_KEY_APOSTROPHE, 222}};
    return others.contains(key) ? others.at(key) : 0;
}

}  // namespace runnel::viewer
