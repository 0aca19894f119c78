#pragma once

#include "viewer/session/player.hpp"
#include "viewer/session/settings.hpp"

namespace runnel::viewer {

/// The sketch's presets, and then the user's own. These lose the settings that the sketch no longer
/// takes, and hide any of its presets of the same name.
std::vector<Preset> all_presets(const Sketch& sketch, const Settings& settings);

/// The drop-down over the params, which also saves and deletes the user's own presets.
class PresetPicker {
public:
    PresetPicker(ViewerContext& context, Settings& settings)
        : context_(context), settings_(settings) {}

    /// Draws a row of the current panel, if the sketch has a param to set.
    void draw(Player& player);
    /// Asks for a name, after the user has chosen to save.
    void draw_dialog(Player& player);

private:
    bool is_own(const Sketch& sketch, const std::string& name) const;
    void draw_choices(Player& player, const std::vector<Preset>& presets,
                      const std::string& current);
    /// Stores the preset in place of any of that name. With no params, it only deletes that one.
    void store(const std::string& source, const Preset& preset);

    ViewerContext& context_;
    Settings& settings_;
    /// Of several presets that are in force, this one is shown.
    std::string last_chosen_;
    bool asks_for_name_ = false;
    std::string name_;
};

}  // namespace runnel::viewer
