#pragma once

#include <imgui.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "viewer/ui/theme.hpp"

namespace runnel::viewer {

struct Box {
    ImVec2 low;
    ImVec2 high;

    float width() const { return high.x - low.x; }
    float height() const { return high.y - low.y; }
    ImVec2 middle() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }

    /// Each removes a strip from that side, and returns it.
    Box cut_left(float size);
    Box cut_right(float size);
    Box cut_top(float size);
    Box cut_bottom(float size);
    Box inset(float margin) const;
};

/// A fixed window with a line along its top and left. It scrolls if its contents are too tall.
void panel(const char* name, const Box& box, const std::function<void()>& contents);
/// A window over all others, for as long as `shown` stays true.
void dialog(const char* name, const bool& shown, const std::function<void()>& contents);
/// The room that is left in the current panel.
Box remaining_box();

/// Notes where the last widget is, for the status file.
void mark(const std::string& name);
void mark(const std::string& name, const Box& box);
/// Returns and clears the boxes that were marked since the last call.
std::map<std::string, Box> take_marks();

// Unlike ImGui's own functions, these never treat their text as a printf format.
void text(const std::string& words, ImU32 color = color::text);
void wrapped_text(const std::string& words, ImU32 color = color::faint);
void heading(const std::string& words);
/// Shows a tooltip while the last widget is hovered.
void tooltip(const std::string& words);
/// `anchor` is the part of the text that lies at `at`: {0, 0} its top left, {1, 1} its bottom
/// right.
void draw_text(ImVec2 at, ImVec2 anchor, const std::string& words, ImU32 color = color::faint);
/// Like `draw_text`, on a dark patch, for text over a picture.
void draw_label(ImVec2 at, ImVec2 anchor, const std::string& words);

bool button(const std::string& label, const std::string& help, float width = 0,
            bool chosen = false);
bool checkbox(const std::string& label, const std::string& help, bool& value);
/// Draws the label; the next widget fills the rest of the row.
void begin_row(const std::string& label, const std::string& help = {});
/// The width of each widget, if this many share the rest of the row.
float shared_width(int widgets);
/// Draws a drop-down list. Returns the index that was picked, if it differs from `current`.
std::optional<size_t> combo(const std::string& id, const std::vector<std::string>& options,
                            const std::string& current);
/// Draws a text box. Returns the new text once the user has finished typing.
std::optional<std::string> text_field(const std::string& id, const std::string& current,
                                      const char* hint = "");

/// Three digits with an SI prefix: "12.3 M".
std::string with_prefix(double value);

}  // namespace runnel::viewer
