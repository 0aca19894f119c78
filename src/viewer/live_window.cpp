#include "viewer/live_window.hpp"

#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "runnel/compute/device_choice.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "viewer/canvas/saving.hpp"
#include "viewer/panels/panels.hpp"

namespace runnel::viewer {
namespace {

/// ImGui takes a few frames to settle after an event.
constexpr int live_settling_frames = 3;
constexpr double live_frame_seconds = 1.0 / 60;
/// A software renderer shares its cores with the simulation. So after drawing new values it waits
/// this multiple of the time that took, up to a limit, before it asks for more.
constexpr double software_rest = 9;
constexpr double max_software_rest_seconds = 0.5;
constexpr double arrival_check_seconds = 0.005;
constexpr double parent_check_seconds = 0.25;

}  // namespace

LiveWindow::LiveWindow(int socket) : socket_(socket) {}

LiveWindow::~LiveWindow() {
    socket_.shut_down();
}

void LiveWindow::run() {
    Window& window = context_.window;
    const bool is_software = context_.device.engine().capabilities().software;
    // A fork of the program may hold the socket open after the program itself has gone.
    const pid_t parent = getppid();
    double next_request = 0;
    while (!window.closing() && getppid() == parent && take_frame()) {
        const double began = now();
        const Window::Events events = window.poll();
        events_seen_ += events.count;
        if (events.count > 0 || context_.has_pending()) idle_frames_ = 0;
        for (const std::string& key : events.keys) take_key(key);
        if (window.minimized()) {
            window.wait(parent_check_seconds);
            continue;
        }
        const bool rests = is_software && has_values() && (is_fresh_ || began < next_request);
        if (asked_ != wanted() && !rests) ask_for_frame();
        if (idle_frames_ >= live_settling_frames) {
            if (window.wait(arrival_check_seconds)) idle_frames_ = 0;
            continue;
        }
        window.begin_frame();
        draw();
        window.end_frame(context_.device, nullptr);
        if (context_.device.engine().context()->lost()) context_.device.finish();
        if (std::exchange(is_fresh_, false))
            next_request =
                now() + std::min(max_software_rest_seconds, software_rest * (now() - began));
        ++frames_;
        ++idle_frames_;
        context_.attempt([&] { write_status(); });
        if (context_.has_pending()) idle_frames_ = 0;
        context_.run_pending();
        // A window that may be synced wakes early, so that it does not miss a refresh.
        const double seconds = live_frame_seconds * (window.is_synced() ? 0.95 : 1);
        std::this_thread::sleep_for(std::chrono::duration<double>(began + seconds - now()));
    }
    window.hide();
}

LiveRequest LiveWindow::wanted() const {
    return {canvas_ ? canvas_->view.field.name : frame_.request.field, member_};
}

bool LiveWindow::has_values() const {
    return canvas_ && frame_.request.field == wanted().field;
}

void LiveWindow::ask_for_frame() {
    asked_ = wanted();
    socket_.send(*asked_);
}

bool LiveWindow::take_frame() {
    if (receiving_.valid()) {
        if (receiving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return true;
        std::optional<LiveFrame> frame = receiving_.get();
        if (!frame) return false;
        asked_.reset();
        is_fresh_ = true;
        // One frame shows new values; only events need several.
        idle_frames_ = std::min<int64_t>(idle_frames_, canvas_ ? live_settling_frames - 1 : 0);
        context_.attempt([&] { show(std::move(*frame)); });
    }
    receiving_ = std::async(std::launch::async, [this] { return socket_.receive_frame(); });
    return true;
}

void LiveWindow::show(LiveFrame frame) {
    // The user has chosen another field since this was asked for.
    if (canvas_ && frame.request.field != wanted().field) return;
    if (!frame.error.empty()) context_.show_error(frame.error);
    record_metrics(frame);
    auto values = std::move(frame.values);
    const bool is_same_sketch = player_ && have_same_sketch(frame, frame_);
    const std::string last_field = std::exchange(frame_, std::move(frame)).request.field;
    if (!player_) {
        player_.emplace(context_, Launch{.backend = Backend::compute}, frame_.sketch);
        canvas_.emplace(context_, *player_);
        context_.window.set_title(frame_.sketch.title + " - Runnel");
    } else if (!is_same_sketch) {
        player_->replace(frame_.sketch);
    }
    if (last_field != frame_.request.field)
        canvas_->view.show(player_->simulation(), frame_.request.field);
    for (auto& [field, array] : values) player_->write(field, std::move(array));
}

void LiveWindow::record_metrics(const LiveFrame& frame) {
    if (frame.step < frame_.step || frame.request.member != frame_.request.member) metrics_.clear();
    for (const auto& [name, value] : frame.metrics) {
        Series* series = find_named(metrics_, name);
        if (series == nullptr) series = &metrics_.emplace_back(Series{name});
        add_to_history(*series, {static_cast<double>(frame.step), value});
    }
}

void LiveWindow::take_key(const std::string& key) {
    if (key == "ctrl+q") context_.window.close();
    if (!canvas_ || ImGui::GetIO().WantTextInput) return;
    if (key == "f") canvas_->fit();
    if (key == "l") canvas_->view.toggle_log_scale();
    if (key == "escape") context_.dismiss_errors();
    if (key == "ctrl+s") context_.later([this] { save_picture(); });
}

void LiveWindow::save_picture() {
    save_pixels(context_, format_text("{}-{}", canvas_->view.field.name, frame_.step),
                download(context_.device, canvas_->snapshot().pixels));
}

void LiveWindow::draw() {
    Box box{{0, 0}, ImGui::GetIO().DisplaySize};
    bar_panel("status", box.cut_bottom(scaled(26)), [&] { draw_status_bar(); });
    Box side = box.cut_right(scaled(300));
    if (!metrics_.empty())
        panel("metrics", side.cut_bottom(scaled(200)),
              [&] { draw_metrics(metrics_, plotted_metric_); });
    if (canvas_) panel("controls", side, [&] { draw_controls(); });
    if (!context_.errors().empty()) {
        panel("errors", box.cut_bottom(scaled(100)), [&] {
            if (button("Dismiss", "Esc")) context_.dismiss_errors();
            for (const std::string& error : context_.errors()) wrapped_text(error, color::error);
        });
    }
    panel("canvas", box, [&] {
        if (has_values()) return canvas_->draw();
        draw_text(box.middle(), {0.5, 0.5}, "Waiting for the simulation...");
    });
}

void LiveWindow::draw_controls() {
    heading(frame_.sketch.title);
    if (!frame_.sketch.description.empty()) wrapped_text(frame_.sketch.description);
    begin_row("Step");
    text(std::to_string(frame_.step));
    if (!frame_.time.empty()) {
        begin_row("Time");
        text(frame_.time);
    }
    heading("View");
    if (frame_.members > 1) {
        begin_row("Member");
        slider("member", member_, 0, frame_.members - 1);
    }
    draw_view_controls(context_, *player_, *canvas_);
    if (button("Save picture", "The whole field as it is shown, as a PNG (Ctrl+S)",
               shared_width(1)))
        context_.later([this] { save_picture(); });
    if (!frame_.params.empty()) heading("Params");
    for (const auto& [name, value] : frame_.params) {
        begin_row(name, "The script sets the params");
        text(value);
    }
}

void LiveWindow::draw_status_bar() {
    const Box box = remaining_box();
    draw_text({box.high.x, box.low.y}, {1, 0},
              device_label(context_.device.engine().capabilities()));
    if (!canvas_) return;
    if (!canvas_->probe().empty()) return text(canvas_->probe());
    if (!context_.notice().empty()) return text(context_.notice(), color::accent);
    text(canvas_->mouse_help(), color::faint);
}

}  // namespace runnel::viewer
