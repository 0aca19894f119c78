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
/// Frames are this slow during a benchmark on a software renderer, which shares its cores.
constexpr double benchmark_frame_seconds = 0.1;
constexpr double notice_check_seconds = 1;
constexpr double compile_check_seconds = 0.01;
constexpr size_t timed_frames = 64;

}  // namespace

App::App(const ViewRequest& request)
    : min_frame_seconds_(1 / static_cast<double>(request.max_frames_per_second)) {
    connect_shader_changes();
    open(request.launch, request.steps);
}

bool App::simulates() const {
    const bool is_shown = page_ == Page::simulation || page_ == Page::inspector;
    return sketch_ && sketch_->player.is_moving() && is_shown && !worker_.busy();
}

void App::run() {
    while (!context_.window.closing() || !editor_.may_quit()) {
        if (interrupted()) throw_run_error("interrupted");
        context_.window.stay_open();
        const double began = now();
        const Window::Events events = context_.window.poll();
        events_seen_ += events.count;
        if (events.count > 0) idle_frames_ = 0;
        if (!events.dropped_files.empty()) {
            const auto [x, y] = events.dropped_at;
            take_drop(events.dropped_files, editor_.slots.slot_at({x, y}));
        }
        take_keys(events);
        if (watch_files()) idle_frames_ = 0;
        if (context_.window.minimized()) {
            if (sketch_) context_.attempt([&] { sketch_->player.rest(); });
            context_.window.wait(recording() ? watch_seconds : -1);
            continue;
        }
        frame();
        frame_seconds_.push_back(now() - began);
        if (frame_seconds_.size() > timed_frames) frame_seconds_.pop_front();
        // A lost context cannot show errors, so let `finish` throw and end the program.
        if (context_.device.engine().context()->lost()) context_.device.finish();
        const bool timed = simulates();
        wait_for_next_frame(began);
        if (timed) frames_per_second_ = std::lerp(frames_per_second_, 1 / (now() - began), 0.1);
    }
    // Hide the window at once, since a running benchmark may take a moment to stop.
    context_.window.hide();
}

void App::frame() {
    worker_.poll();
    ceilings_.update();
    // Only the inspector says that it shows a part of a step.
    if (sketch_ && (page_ != Page::inspector || canvas_only_)) sketch_->player.show_turns(0);
    bool was_rebuilt = false;
    context_.attempt([&] { was_rebuilt = context_.compiler.advance(); });
    // A rebuild has taken the time of this frame's steps.
    if (was_rebuilt) idle_frames_ = 0;
    const bool was_simulating = simulates();
    if (sketch_ && !was_rebuilt) sketch_->advance(!was_simulating);
    // A run that stops by itself changes the panels, as an event does.
    if (was_simulating && !simulates()) idle_frames_ = 0;
    context_.printed.collect();

    context_.window.begin_frame();
    draw();
    std::optional<HostArray> screenshot;
    context_.window.end_frame(
        context_.device, std::exchange(context_.wants_screenshot, false) ? &screenshot : nullptr);
    if (screenshot) context_.attempt([&] { save_pixels(context_, "runnel-window", *screenshot); });
    ++frames_;
    idle_frames_ = context_.has_pending() ? 0 : idle_frames_ + 1;
    context_.attempt([&] { write_status(take_marks()); });
    context_.run_pending();
}

void App::wait_for_next_frame(double began) {
    const bool yields = worker_.busy() && context_.device.engine().capabilities().software;
    // This caps the frame rate where the display does not sync the window. One that may be synced
    // wakes early, so that it does not miss a refresh.
    const double share = context_.window.is_synced() ? 0.95 : 1;
    const double min_seconds = yields ? benchmark_frame_seconds : share * min_frame_seconds_;
    std::this_thread::sleep_for(std::chrono::duration<double>(began + min_seconds - now()));
    if (simulates() || idle_frames_ < settling_frames || context_.window.closing()) return;
    const bool has_notice = !context_.notice().empty();
    if (context_.compiler.busy()) {
        while (!context_.compiler.is_due() && !context_.window.wait(compile_check_seconds) &&
               !interrupted() && !watch_files()) {
        }
    } else if (!broken_ && !(sketch_ && sketch_->files.on_disk()) && !recording()) {
        context_.window.wait(has_notice ? notice_check_seconds : -1);
    } else {
        // Poll for edited files and for signals, without drawing frames.
        while (!context_.window.wait(watch_seconds) && !interrupted() && !watch_files() &&
               has_notice != context_.notice().empty()) {
        }
    }
    idle_frames_ = 0;
}

}  // namespace runnel::viewer
