// What the keys do.
#include <utility>

#include "viewer/app.hpp"
#include "viewer/canvas/saving.hpp"

namespace runnel::viewer {
namespace {

constexpr double brush_growth = 1.25;

}  // namespace

std::vector<Shortcut> App::make_shortcuts() {
    // Defers an action on the open sketch, if there is one, to the end of the frame.
    const auto on_sketch = [this](const std::function<void(int)>& action) {
        return [this, action](int which) {
            if (sketch_) context_.later([action, which] { action(which); });
        };
    };
    return {
        {{"space"}, "Space", "Play or pause", on_sketch([this](int) {
             sketch_->player.playing ^= true;
         })},
        {{"s"}, "S", "Take one step", on_sketch([this](int) { sketch_->player.step_once(); })},
        {{"r"}, "R", "Reset", on_sketch([this](int) { sketch_->player.reset(); })},
        {{"x"}, "X", "Most steps a frame, on or off", on_sketch([this](int) {
             sketch_->player.fills_frames ^= true;
         })},
        {{"up", "down"},
         "Up, Down",
         "Previous or next sketch",
         [this](int which) {
             open_path(
                 gallery_.neighbor(sketch_ ? sketch_->player.launch().sketch : "", 2 * which - 1));
         }},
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
        {{"1", "2", "3"},
         "1, 2, 3",
         "Go to a page",
         [this](int which) { page_ = static_cast<Page>(which); }},
        {{"e"}, "E", "Show or hide the editor", [this](int) { toggle_editor(); }},
        {{"d"}, "D", "Debug, on or off", on_sketch([this](int) {
             sketch_->player.set_debug(!sketch_->player.launch().debug);
         })},
        {{"f8"}, "F8", "Go to the error", [this](int) { jump_to_error(); }},
        {{"ctrl+s"},
         "Ctrl+S",
         "Save the edits; with no editor, a picture",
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
        {{"f1", "?"}, "F1, ?", "This help", [this](int) { shows_help_ = !shows_help_; }},
        {{"escape"},
         "Esc",
         "Close the help or the errors",
         [this](int) {
             if (!std::exchange(shows_help_, false)) context_.dismiss_errors();
         }},
        {{"ctrl+q"}, "Ctrl+Q", "Quit", [this](int) { context_.window.close(); }},
    };
}

void App::take_keys(const Window::Events& events) {
    const bool typing = ImGui::GetIO().WantTextInput;
    const bool has_keyboard = sketch_ && !sketch_->player.sketch().controls.keyboard_field.empty();
    const bool for_shadertoy =
        has_keyboard && !typing && page_ == Page::simulation && sketch_->canvas.hovered();
    for (const auto& [code, down] : events.key_codes) {
        if (!has_keyboard || (down && !for_shadertoy)) continue;
        context_.later(
            [this, code = code, down = down] { sketch_->player.press_shadertoy_key(code, down); });
    }
    for (const std::string& key : events.keys) {
        const bool anywhere = key == "ctrl+s" || key == "ctrl+q" || key == "f1" || key == "f8";
        if (anywhere || (!typing && (!for_shadertoy || key.starts_with("ctrl+")))) {
            run_shortcut(shortcuts_, key);
        }
    }
}

}  // namespace runnel::viewer
