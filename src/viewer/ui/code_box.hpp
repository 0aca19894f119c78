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
    /// From 1; 0 while it has no cursor.
    int cursor_line() const { return cursor_line_; }

private:
    void edit(std::string& text, bool read_only);

    std::string name_;
    int revision_ = 0;
    /// ImGui keeps its own copy of the text for as long as a widget's id stays the same.
    int generation_ = 0;
    std::string text_when_entered_;
    std::optional<int> jump_;
    int cursor_line_ = 0;
    float scroll_ = 0;
    /// A new widget learns its height in its first frames, and only then takes a scroll.
    int frames_to_scroll_ = 0;
};

}  // namespace runnel::viewer
