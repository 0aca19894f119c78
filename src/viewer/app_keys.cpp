// What the keys do.
#include <utility>

#include "viewer/app.hpp"
#include "viewer/canvas/saving.hpp"
#include "viewer/session/shadertoy_controls.hpp"

namespace runnel::viewer {
namespace {

constexpr double brush_growth = 1.25;

}  // namespace

std::vector<Shortcut> App::make_shortcuts() {
    const auto on_bench = [this](void (*action)(ViewerContext&, OpenSketch&, int)) {
        return [this, action](int which) {
            if (bench_) desk_.later([this, action, which] { action(desk_, *bench_, which); });
        };
    };
    return {
        {{"space"}, "Space", "Play or pause", on_bench([](ViewerContext&, OpenSketch& bench, int) {
             bench.player.playing ^= true;
         })},
        {{"s"}, "S", "Take one step", on_bench([](ViewerContext&, OpenSketch& bench, int) {
             bench.player.step_once();
         })},
        {{"r"}, "R", "Reset", on_bench([](ViewerContext&, OpenSketch& bench, int) {
             bench.player.reset();
         })},
        {{"x"},
         "X",
         "Most steps a frame, on or off",
         on_bench(
             [](ViewerContext&, OpenSketch& bench, int) { bench.player.fills_frames ^= true; })},
        {{"up", "down"},
         "Up, Down",
         "Previous or next sketch",
         [this](int which) {
             open_path(
                 gallery_.neighbor(bench_ ? bench_->player.launch().sketch : "", 2 * which - 1));
         }},
        {{"f"}, "F", "Fit the view", on_bench([](ViewerContext&, OpenSketch& bench, int) {
             bench.canvas.fit();
         })},
        {{"l"}, "L", "Log scale, on or off", on_bench([](ViewerContext&, OpenSketch& bench, int) {
             bench.canvas.look.toggle_log_scale();
         })},
        {{"p", "m"},
         "P, M",
         "Drag to paint, or to move",
         on_bench([](ViewerContext&, OpenSketch& bench, int which) {
             bench.canvas.look.paints = which == 0;
         })},
        {{"[", "]"},
         "[  ]",
         "Smaller or larger brush",
         on_bench([](ViewerContext&, OpenSketch& bench, int which) {
             bench.canvas.look.brush_radius *= which == 0 ? 1 / brush_growth : brush_growth;
         })},
        {{"1", "2", "3"},
         "1, 2, 3",
         "Go to a page",
         [this](int which) { page_ = static_cast<Page>(which); }},
        {{"e"}, "E", "Show or hide the editor", [this](int) { toggle_editor(); }},
        {{"d"}, "D", "Debug, on or off", on_bench([](ViewerContext&, OpenSketch& bench, int) {
             bench.player.set_debug(!bench.player.launch().debug);
         })},
        {{"f8"}, "F8", "Go to the error", [this](int) { jump_to_error(); }},
        {{"ctrl+s"},
         "Ctrl+S",
         "Save the edits; with no editor, a picture",
         [this](int) {
             desk_.later([this] {
                 if (editing()) return editor_.save();
                 if (bench_) save_picture(desk_, bench_->player, bench_->canvas);
             });
         }},
        {{"ctrl+shift+s"},
         "Ctrl+Shift+S",
         "Save a screenshot",
         [this](int) { desk_.wants_screenshot = true; }},
        {{"ctrl+c"},
         "Ctrl+C",
         "Copy as command",
         on_bench([](ViewerContext& desk, OpenSketch& bench, int) {
             copy_command(desk, bench.player);
         })},
        {{"f1", "?"}, "F1, ?", "This help", [this](int) { shows_help_ = !shows_help_; }},
        {{"escape"},
         "Esc",
         "Close the help or the errors",
         [this](int) {
             if (!std::exchange(shows_help_, false)) desk_.dismiss_errors();
         }},
        {{"ctrl+q"}, "Ctrl+Q", "Quit", [this](int) { desk_.window.close(); }},
    };
}

void App::take_keys(const Window::Events& events) {
    const bool typing = ImGui::GetIO().WantTextInput;
    const bool has_keyboard = bench_ && shadertoy_reads_keys(bench_->player.sketch());
    const bool for_shadertoy =
        has_keyboard && !typing && page_ == Page::simulation && bench_->canvas.hovered();
    for (const auto& [code, down] : events.key_codes) {
        if (!has_keyboard || (down && !for_shadertoy)) continue;
        desk_.later(
            [this, code = code, down = down] { bench_->player.press_shadertoy_key(code, down); });
    }
    for (const std::string& key : events.keys) {
        const bool anywhere = key == "ctrl+s" || key == "ctrl+q" || key == "f1" || key == "f8";
        if (anywhere || (!typing && (!for_shadertoy || key.starts_with("ctrl+")))) {
            run_shortcut(shortcuts_, key);
        }
    }
}

}  // namespace runnel::viewer
