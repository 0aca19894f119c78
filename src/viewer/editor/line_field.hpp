#pragma once

#include "viewer/text/text_buffer.hpp"
#include "viewer/ui/input_log.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// Carries out a key that does the same in any text: moving, erasing, undo and the clipboard.
/// Returns false for any other.
bool take_text_key(TextBuffer& buffer, const InputEvent& event, bool read_only);

/// A box for one line of text. Unlike ImGui's, it takes keys in order with those for the code.
class LineField {
public:
    const std::string& text() const { return buffer_.text(); }
    const Box& box() const { return box_; }

    /// Replaces the text, and selects it so that typing replaces it again.
    void offer(std::string_view text);
    void take(const InputEvent& event);
    void draw(const std::string& id, std::string_view hint, float width, bool has_caret);

private:
    TextBuffer buffer_;
    Box box_;
    /// The x of the first column, which lies left of the box once the text is too long for it.
    float left_ = 0;
};

}  // namespace runnel::viewer
