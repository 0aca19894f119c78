// What the keys do.
#include <utility>

#include "runnel/core/text.hpp"
#include "viewer/app.hpp"
#include "viewer/canvas/saving.hpp"

namespace runnel::viewer {
namespace {

constexpr double brush_growth = 1.25;

/// The shortcuts that neither the editor nor a text box has a use for.
bool works_while_typing(const std::string& key) {
    return listed(
        "ctrl+s ctrl+shift+s ctrl+q ctrl+o ctrl+n ctrl+shift+n ctrl+r ctrl+e ctrl+1 ctrl+2 ctrl+3 "
        "ctrl+4 alt+up "
        "alt+down alt+right f1 f8 f11",
        key);
}

}  // namespace

std::vector<Shortcut> App::make_shortcuts() {
    // Defers an action on the open sketch, if there is one, to the end of the frame.
    const auto on_sketch = [this](const std::function<void(int)>& action) {
        return [this, action](int which) {
            if (sketch_) context_.later([action, which] { action(which); });
        };
    };
    return {
        {{}, "Running"},
        {{"space", "alt+up"}, "Space, Alt+Up", "Play or pause", on_sketch([this](int) {
             sketch_->player.toggle_playing();
         })},
        {{"s", "alt+right"}, "S, Alt+Right", "Take one step", on_sketch([this](int) {
             sketch_->player.step_once();
         })},
        {{"ctrl+r", "alt+down"}, "Ctrl+R, Alt+Down", "Reset", on_sketch([this](int) {
             sketch_->player.reset();
         })},
        {{"x"}, "X", "Most steps a frame, on or off", on_sketch([this](int) {
             sketch_->player.toggle_max();
         })},
        {{"d"}, "D", "Debug, on or off", on_sketch([this](int) {
             sketch_->player.set_debug(!sketch_->player.launch().debug);
         })},
        {{"f8"},
         "F8",
         "Go to the error",
         [this](int) {
             canvas_only_ &= context_.errors().empty();
             jump_to_error();
         }},
        {{}, "Canvas"},
        {{"f"}, "F", "Fit the view", on_sketch([this](int) { sketch_->canvas.fit(); })},
        {{"l"}, "L", "Log scale, on or off", on_sketch([this](int) {
             sketch_->canvas.view.toggle_log_scale();
         })},
        {{"p", "m"}, "P, M", "Drag to paint, or to move", on_sketch([this](int which) {
             sketch_->canvas.view.paints = which == 0;
         })},
        {{"[", "]"}, "[  ]", "Smaller or larger brush", on_sketch([this](int which) {
             sketch_->canvas.view.brush_radius *= which == 0 ? 1 / brush_growth : brush_growth;
         })},
        {{}, "Window"},
        {{"1", "2", "3", "4", "ctrl+1", "ctrl+2", "ctrl+3", "ctrl+4"},
         "1 to 4, Ctrl+1 to 4",
         "Go to a page",
         [this](int which) {
             page_ = static_cast<Page>(which % 4);
             canvas_only_ = false;
         }},
        {{"f11"}, "F11", "Only the canvas, or the panels", [this](int) { toggle_canvas_only(); }},
        {{"e", "ctrl+e"},
         "E, Ctrl+E",
         "Show or hide the editor",
         [this](int) {
             if (!std::exchange(canvas_only_, false) || !editing()) toggle_editor();
         }},
        {{"escape"},
         "Esc",
         "Show the panels; close the errors",
         [this](int) { canvas_only_ ? toggle_canvas_only() : context_.dismiss_errors(); }},
        {{"f1", "?"}, "F1, ?", "This help", [this](int) { shows_help_ = true; }},
        {{}, "Files"},
        {{"ctrl+n", "ctrl+shift+n"},
         "Ctrl+N",
         "New sketch; with Shift, shader",
         [this](int which) { ask_for_new(which == 1); }},
        {{"ctrl+o"}, "Ctrl+O", "Open", [this](int) { ask_to_open(); }},
        {{"ctrl+pageup", "ctrl+pagedown"},
         "Ctrl+PgUp, PgDn",
         "Previous or next sketch",
         [this](int which) {
             // The editor has these keys for its tabs, and may only have lost the keyboard.
             if (editing() && !canvas_only_) return;
             open_path(
                 gallery_.neighbor(sketch_ ? sketch_->player.launch().sketch : "", 2 * which - 1));
         }},
        {{"ctrl+s"},
         "Ctrl+S",
         "Save the edits, or else a picture",
         [this](int) {
             context_.later([this] {
                 if (editing()) return editor_.save();
                 if (sketch_) save_picture(context_, sketch_->player, sketch_->canvas);
             });
         }},
        {{"ctrl+shift+s"},
         "Ctrl+Shift+S",
         "Save a screenshot",
         [this](int) { context_.wants_screenshot = true; }},
        {{"ctrl+c"}, "Ctrl+C", "Copy as command", on_sketch([this](int) {
             copy_command(context_, sketch_->player);
         })},
        {{"ctrl+q"}, "Ctrl+Q", "Quit", [this](int) { context_.window.close(); }},
        // These would end a run, and a slip of the hand presses them, so they only give advice.
        {{"r"}, "", "", [this](int) { context_.notify("Ctrl+R resets"); }},
        {{"up", "down"},
         "",
         "",
         [this](int) { context_.notify("Ctrl+PageUp and Ctrl+PageDown go to other sketches"); }},
    };
}

void App::take_keys(const Window::Events& events) {
    const bool typing = is_typing() || has_popup();
    const bool has_keyboard = sketch_ && sketch_->player.sketch().controls.takes_keys();
    const bool for_shadertoy =
        has_keyboard && !typing && page_ == Page::simulation && sketch_->canvas.hovered();
    for (const auto& [code, down] : events.key_codes) {
        if (!has_keyboard || (down && !for_shadertoy)) continue;
        context_.later([this, code = code, down = down] { sketch_->player.press_key(code, down); });
    }
    for (const std::string& key : events.keys) {
        if (has_popup() && key != "ctrl+q") {
            // A dialog or a menu has the keyboard.
            if (key == "escape" || key == "f1" || key == "?") shows_help_ = false;
            continue;
        }
        const bool is_for_shader =
            for_shadertoy && !key.starts_with("ctrl+") && !(canvas_only_ && key == "escape");
        const bool is_free = !typing && !is_for_shader && !editor_.is_about_to_take_keys();
        if (works_while_typing(key) || is_free) run_shortcut(shortcuts_, key);
    }
}

}  // namespace runnel::viewer
