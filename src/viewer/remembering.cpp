// What the window puts into the settings, and takes from them.
#include <utility>

#include "runnel/sketch/shadertoy/folder.hpp"
#include "viewer/app.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

constexpr size_t max_recent_files = 10;
/// A drag of the window's edge is over once this many frames have had no event.
constexpr int64_t frames_after_resize = 2;

/// The file or folder that opens the sketch as it was opened; empty for a built-in.
std::string recent_path_of(const OpenSketch& sketch) {
    const std::string& checkpoint = sketch.player.launch().resume;
    if (checkpoint.empty() && !sketch.files.on_disk()) return {};
    const std::filesystem::path path =
        std::filesystem::absolute(checkpoint.empty() ? sketch.player.sketch().source : checkpoint)
            .lexically_normal();
    const bool is_manifest =
        path.filename() == manifest_name || path.filename() == shader_manifest_name;
    return is_manifest ? path.parent_path() : path;
}

}  // namespace

PanelLayout App::restore_window() {
    if (const std::optional<WindowState>& window = settings_.values().window) {
        context_.window.set_size(window->size);
        if (window->maximized) context_.window.maximize();
    }
    return settings_.values().layout;
}

void App::remember_sketch() {
    const std::string path = sketch_ ? recent_path_of(*sketch_) : "";
    if (std::exchange(remembered_.path, path) != path && !path.empty()) {
        settings_.change([&](SettingsValues& values) {
            std::erase(values.recent, path);
            values.recent.insert(values.recent.begin(), path);
            if (values.recent.size() > max_recent_files) values.recent.resize(max_recent_files);
        });
    }
    note_status("recent", settings_.values().recent);

    // A copy that the run goes on from takes the user's presets along.
    const std::string source = sketch_ ? sketch_->player.sketch().source : "";
    const std::string before = std::exchange(remembered_.source, source);
    if (std::exchange(remembered_.sketch, sketch_.get()) == sketch_.get() && before != source &&
        settings_.values().presets.contains(before)) {
        settings_.change([&](SettingsValues& values) {
            values.presets.emplace(source, values.presets[before]);
        });
    }
}

void App::remember_window() {
    if (context_.activity().empty() && context_.notice().empty()) {
        if (const std::string note = settings_.take_note(); !note.empty()) context_.notify(note);
    }

    const bool has_settled =
        idle_frames_ == frames_after_resize && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (remembered_.window && !has_settled) return;
    WindowState window{context_.window.size(), context_.window.maximized()};
    if (!remembered_.window) remembered_.window = settings_.values().window.value_or(window);
    if (window.maximized) window.size = remembered_.window->size;
    if (!has_settled || (window == remembered_.window && layout_.panes == remembered_.layout.panes))
        return;
    // Only what has changed here is stored, so that the rest stays as another viewer left it.
    settings_.change([&](SettingsValues& values) {
        if (window != remembered_.window) values.window = window;
        for (size_t index = 0; index < layout_.panes.size(); ++index) {
            if (layout_.panes[index] != remembered_.layout.panes[index])
                values.layout.panes[index] = layout_.panes[index];
        }
    });
    remembered_.window = window;
    remembered_.layout = layout_;
}

}  // namespace runnel::viewer
