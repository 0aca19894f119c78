#pragma once

#include <optional>
#include <string>

namespace runnel::viewer {

/// A box of text with line numbers.
class CodeBox {
public:
    /// False if typing in it could garble the text, which must be UTF-8 that ImGui can hold.
    static bool can_edit(const std::string& text);

    /// Puts the cursor on that line in the next frames.
    void jump_to(int line) { jump_ = line; }
    /// Fills the rest of the panel. Give a new `revision` when the text was replaced from outside.
    void draw(const std::string& name, int revision, std::string& text, bool read_only,
              std::optional<int> tinted_line);
    /// The cursor's line, counted from 1; 0 while the box has no cursor.
    int cursor_line() const { return cursor_line_; }

private:
    void edit(std::string& text, bool read_only);

    std::string name_;
    int revision_ = 0;
    /// Part of the widget's id. ImGui keeps its own copy of the text until that id changes.
    int generation_ = 0;
    std::string text_when_entered_;
    std::optional<int> jump_;
    int cursor_line_ = 0;
    float scroll_ = 0;
    /// Frames left in which to set the scroll; a new widget ignores it until it knows its height.
    int frames_to_scroll_ = 0;
};

}  // namespace runnel::viewer
