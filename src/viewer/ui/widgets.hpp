#pragma once

#include <imgui.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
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
/// A panel with narrow margins, for one row of widgets.
void bar_panel(const char* name, const Box& box, const std::function<void()>& contents);
/// A window over all others, for as long as `shown` stays true.
void dialog(const char* name, const bool& shown, const std::function<void()>& contents);
/// A small window over the panels, which fits its contents. `anchor` is as for `draw_text`.
void overlay(const char* name, ImVec2 at, ImVec2 anchor, const std::function<void()>& contents);
/// Whether a dialog, a menu or a drop-down list is open.
bool has_popup();
/// Whether a text box or the editor has the keyboard.
bool is_typing();
bool key_pressed(ImGuiKey key);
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
/// The text, with an ellipsis in place of its end, or its start, if it is wider than `width`.
std::string elided(const std::string& words, float width, bool keeps_end = false);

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

/// A row of a list, which shows its label as it is. It is marked as `id`.
bool list_item(const std::string& id, const std::string& label, bool selected,
               ImGuiSelectableFlags flags = 0);
/// A button that opens a menu below it.
void menu(const std::string& label, const std::function<void()>& items);
/// An entry of a menu, which is marked as "menu:LABEL". `keys` is shown beside it.
bool menu_item(const std::string& label, const std::string& keys = {}, bool checked = false,
               bool enabled = true);

struct SliderOptions {
    /// A log scale, which applies only if both ends are above 0.
    bool log = false;
    /// A printf format for a double, also for whole numbers: "size %.0f". Null for a default.
    const char* format = nullptr;
    bool whole = false;
};

/// A bar that fills behind its number. Ctrl+click types a value, which takes effect when the typing
/// ends. Returns true if the user changed `value`, which then lies between the ends. It takes its
/// width from `ImGui::SetNextItemWidth`, and is marked as `id`.
bool slider(const std::string& id, double& value, double low, double high,
            const SliderOptions& options = {});

/// The same for a float, or an integer of any type.
template <typename Number>
requires(!std::is_same_v<Number, double>) bool slider(const std::string& id, Number& value,
                                                      std::type_identity_t<Number> low,
                                                      std::type_identity_t<Number> high,
                                                      SliderOptions options = {}) {
    options.whole |= std::is_integral_v<Number>;
    auto number = static_cast<double>(value);
    if (!slider(id, number, static_cast<double>(low), static_cast<double>(high), options))
        return false;
    value = static_cast<Number>(number);
    return true;
}

struct SplitterInput {
    /// While the user drags: the mouse's x for an upright line, and its y for a level one.
    std::optional<float> dragged_to;
    bool double_clicked = false;
};

/// A handle over the upright or level line between two panels. It is marked as "splitter:NAME".
SplitterInput splitter(const std::string& name, ImVec2 from, ImVec2 to);

/// Three digits with an SI prefix: "12.3 M".
std::string with_prefix(double value);

}  // namespace runnel::viewer
