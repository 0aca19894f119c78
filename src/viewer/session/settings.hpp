#pragma once

#include <filesystem>

#include "runnel/sketch/model/preset.hpp"
#include "viewer/ui/panel_layout.hpp"

namespace runnel::viewer {

struct WindowState {
    /// The width and height at a scale of 100%, when it is not maximized.
    std::array<int, 2> size{};
    bool maximized = false;

    bool operator==(const WindowState&) const = default;
};

/// What the viewer remembers from one start to the next.
struct SettingsValues {
    std::optional<WindowState> window;
    PanelLayout layout;
    /// Absolute paths, the latest first.
    std::vector<std::string> recent;
    /// The user's own presets, by `Sketch::source`.
    std::map<std::string, std::vector<Preset>> presets;
};

/// The settings file, which several viewers may share. No fault in it stops the viewer: what cannot
/// be stored lasts until the window closes.
class Settings {
public:
    Settings();

    const SettingsValues& values() const { return values_; }
    /// Makes the change to what the file holds now, so that other viewers' changes stay. Returns
    /// why it could not be stored, if so.
    std::optional<std::string> change(const std::function<void(SettingsValues&)>& edit);
    /// Returns what the user should know about the file, once.
    std::string take_note();

private:
    void store(const std::function<void(SettingsValues&)>& edit);

    /// Empty if the user has no home.
    std::filesystem::path path_;
    SettingsValues values_;
    std::string note_;
};

}  // namespace runnel::viewer
