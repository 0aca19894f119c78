#include "viewer/app.hpp"

#include <cmath>
#include <filesystem>
#include <thread>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "viewer/saving.hpp"

namespace runnel::viewer {
namespace {

/// ImGui takes a few frames to settle after an event.
constexpr int settling_frames = 3;
/// A software renderer shares its cores with the benchmark.
constexpr double benchmark_frame_seconds = 0.1;
constexpr double notice_check_seconds = 1;
constexpr double brush_growth = 1.25;

}  // namespace

App::App(const Options& options) : least_frame_seconds_(1 / options.most_frames_per_second) {
    open(options.launch, options.steps);
}

void App::open(const Launch& launch, std::optional<int64_t> pause_at) {
    const auto action = [this, launch, pause_at] {
        bench_ = std::make_unique<Workbench>(desk_, launch);
        bench_->player.pause_at = pause_at;
        gallery_.add(launch.sketch, bench_->player.sketch());
        desk_.window.set_title(short_name_of(launch.sketch) + " - Runnel");
        desk_.dismiss_errors();
        // Whatever else waits was meant for the sketch that has gone.
        desk_.drop_pending();
    };
    desk_.later(action, "Compiling");
}

void App::open_path(const std::string& path) {
    const std::filesystem::path file(path);
    const std::string extension = lower_case(file.extension().string());
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored) || extension.empty() || extension == ".toml") {
        return open({.sketch = path,
                     .backend = bench_ ? bench_->player.launch().backend : Backend::automatic});
    }
    desk_.later(
        [this, path] {
            if (!bench_) refuse("open a sketch before loading {} into it", path);
            bench_->player.load_data(path, bench_->canvas.look.field.name);
            bench_->canvas.fit();
            desk_.dismiss_errors();
        },
        "Loading");
}

std::vector<Shortcut> App::make_shortcuts() {
    const auto on_bench = [this](void (*action)(Desk&, Workbench&, int)) {
        return [this, action](int which) {
            if (bench_) desk_.later([this, action, which] { action(desk_, *bench_, which); });
        };
    };
    return {
        {{"space"}, "Space", "Play or pause", on_bench([](Desk&, Workbench& bench, int) {
             bench.player.playing ^= true;
         })},
        {{"s"}, "S", "Take one step", on_bench([](Desk&, Workbench& bench, int) {
             bench.player.step_once();
         })},
        {{"r"}, "R", "Reset", on_bench([](Desk&, Workbench& bench, int) { bench.player.reset(); })},
        {{"x"}, "X", "Most steps a frame, on or off", on_bench([](Desk&, Workbench& bench, int) {
             bench.player.fills_frames ^= true;
         })},
        {{"up", "down"},
         "Up, Down",
         "Previous or next sketch",
         [this](int which) {
             open_path(
                 gallery_.neighbour(bench_ ? bench_->player.launch().sketch : "", 2 * which - 1));
         }},
        {{"f"}, "F", "Fit the view", on_bench([](Desk&, Workbench& bench, int) {
             bench.canvas.fit();
         })},
        {{"l"}, "L", "Log scale, on or off", on_bench([](Desk&, Workbench& bench, int) {
             bench.canvas.look.toggle_log_scale();
         })},
        {{"p", "m"},
         "P, M",
         "Drag to paint, or to move",
         on_bench(
             [](Desk&, Workbench& bench, int which) { bench.canvas.look.paints = which == 0; })},
        {{"[", "]"},
         "[  ]",
         "Smaller or larger brush",
         on_bench([](Desk&, Workbench& bench, int which) {
             bench.canvas.look.brush_radius *= which == 0 ? 1 / brush_growth : brush_growth;
         })},
        {{"1", "2", "3"},
         "1, 2, 3",
         "Go to a page",
         [this](int which) { page_ = static_cast<Page>(which); }},
        {{"ctrl+s"}, "Ctrl+S", "Save a picture", on_bench([](Desk& desk, Workbench& bench, int) {
             save_picture(desk, bench.player, bench.canvas);
         })},
        {{"ctrl+shift+s"},
         "Ctrl+Shift+S",
         "Save a screenshot",
         [this](int) { desk_.wants_screenshot = true; }},
        {{"ctrl+c"}, "Ctrl+C", "Copy as command", on_bench([](Desk& desk, Workbench& bench, int) {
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

bool App::simulates() const {
    return bench_ && bench_->player.playing && page_ == Page::simulation && !worker_.busy();
}

void App::run() {
    while (!desk_.window.closing()) {
        const double began = now();
        const Window::Events events = desk_.window.poll();
        events_seen_ += events.count;
        if (events.count > 0) calm_frames_ = 0;
        for (const std::string& file : events.dropped_files) open_path(file);
        if (!ImGui::GetIO().WantTextInput) {
            for (const std::string& key : events.keys) run_shortcut(shortcuts_, key);
        }
        if (desk_.window.minimised()) {
            desk_.window.wait(-1);
            continue;
        }
        frame();
        const bool timed = simulates();
        wait_for_next_frame(began);
        if (timed) frames_per_second_ = std::lerp(frames_per_second_, 1 / (now() - began), 0.1);
    }
    // A benchmark may take a moment to stop.
    desk_.window.hide();
}

void App::frame() {
    worker_.poll();
    ceilings_.update();
    if (bench_) bench_->advance(!simulates());

    desk_.window.begin_frame();
    draw();
    std::optional<HostArray> screenshot;
    desk_.window.end_frame(desk_.device,
                           std::exchange(desk_.wants_screenshot, false) ? &screenshot : nullptr);
    if (screenshot) desk_.attempt([&] { save_pixels(desk_, "runnel-window", *screenshot); });
    ++frames_;
    calm_frames_ = desk_.has_pending() ? 0 : calm_frames_ + 1;
    desk_.attempt([&] { write_status(take_marks()); });
    desk_.run_pending();
}

void App::wait_for_next_frame(double began) {
    const bool yields = worker_.busy() && desk_.device.capabilities().software;
    // Where nothing syncs the window to a display, this keeps it from racing.
    const double least = yields ? benchmark_frame_seconds : 0.95 * least_frame_seconds_;
    std::this_thread::sleep_for(std::chrono::duration<double>(began + least - now()));
    if (simulates() || calm_frames_ < settling_frames) return;
    desk_.window.wait(desk_.notice().empty() ? -1 : notice_check_seconds);
    calm_frames_ = 0;
}

}  // namespace runnel::viewer
