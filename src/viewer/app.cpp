#include "viewer/app.hpp"

#include <cmath>
#include <thread>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/interrupts.hpp"
#include "viewer/canvas/saving.hpp"

namespace runnel::viewer {
namespace {

/// ImGui takes a few frames to settle after an event.
constexpr int settling_frames = 3;
/// A software renderer shares its cores with the benchmark.
constexpr double benchmark_frame_seconds = 0.1;
constexpr double notice_check_seconds = 1;

}  // namespace

App::App(const Options& options) : min_frame_seconds_(1 / options.max_frames_per_second) {
    open(options.launch, options.steps);
}

bool App::simulates() const {
    return bench_ && bench_->player.playing && page_ == Page::simulation && !worker_.busy();
}

void App::run() {
    while (!desk_.window.closing() || !editor_.may_quit()) {
        if (interrupted()) throw_run_error("interrupted");
        desk_.window.stay_open();
        const double began = now();
        const Window::Events events = desk_.window.poll();
        events_seen_ += events.count;
        if (events.count > 0) calm_frames_ = 0;
        for (const std::string& file : events.dropped_files) open_path(file);
        take_keys(events);
        if (watch_files()) calm_frames_ = 0;
        if (desk_.window.minimised()) {
            desk_.window.wait(recording() ? watch_seconds : -1);
            continue;
        }
        frame();
        // A window cannot show this error once its context is lost.
        if (desk_.device.engine().context()->lost()) desk_.device.finish();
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
    desk_.printed.collect();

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
    const bool yields = worker_.busy() && desk_.device.engine().capabilities().software;
    // Where nothing syncs the window to a display, this keeps it from racing.
    const double least = yields ? benchmark_frame_seconds : 0.95 * min_frame_seconds_;
    std::this_thread::sleep_for(std::chrono::duration<double>(began + least - now()));
    if (simulates() || calm_frames_ < settling_frames || desk_.window.closing()) return;
    const bool has_notice = !desk_.notice().empty();
    if (editable_files() == nullptr && !recording()) {
        desk_.window.wait(has_notice ? notice_check_seconds : -1);
    } else {
        // Looking at the files, or for a signal, draws nothing.
        while (!desk_.window.wait(watch_seconds) && !interrupted() && !watch_files() &&
               has_notice != desk_.notice().empty()) {
        }
    }
    calm_frames_ = 0;
}

}  // namespace runnel::viewer
