#include "viewer/panels/preset_picker.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/preset_settings.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

/// The entry that only puts back what the presets change.
constexpr const char* default_preset = "default";

bool belongs_in_preset(const ParamSpec& param) {
    return !param.hidden && !param.derived && param.candidates.empty();
}

Preset present_preset(Player& player, const std::string& name) {
    Preset preset{name, player.simulation().checkpoint_without_fields().params};
    std::erase_if(preset.params, [&](const auto& setting) {
        const std::vector<ParamSpec>& params = player.sketch().params;
        const std::string& param = setting.first;
        // A vector may be hidden without its components saying so.
        const ParamSpec* whole = find_named(params, param.substr(0, param.find('.')));
        return !belongs_in_preset(require_named(params, param, "param")) ||
               (whole != nullptr && whole->hidden);
    });
    return preset;
}

bool takes_setting(const Sketch& sketch, const std::string& name, const std::string& text) {
    try {
        parse_settings(sketch, by_component(sketch, {{name, text}}));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// The presets, after an entry for the defaults unless one of them stands for those.
std::vector<Preset> with_default_entry(const Sketch& sketch, std::vector<Preset> presets) {
    const auto changes_nothing = [&](const Preset& preset) {
        return std::ranges::all_of(by_component(sketch, preset.params), [&](const auto& setting) {
            const ParamSpec& param = require_named(sketch.params, setting.first, "param");
            return !param.default_formula &&
                   parse_param(param, setting.second) == param.default_number();
        });
    };
    if (!presets.empty() && std::ranges::none_of(sketch.presets, changes_nothing) &&
        find_preset(presets, default_preset) == nullptr)
        presets.insert(presets.begin(), Preset{default_preset});
    return presets;
}

std::string describe_preset(const Preset& preset) {
    std::vector<std::string> lines;
    for (const auto& [name, value] : preset.params)
        lines.push_back(format_text("{} = {}", name, value));
    return format_text("{}", fmt::join(lines, "\n"));
}

}  // namespace

std::vector<Preset> all_presets(const Sketch& sketch, const Settings& settings) {
    std::vector<Preset> presets = sketch.presets;
    const auto found = settings.values().presets.find(sketch.source);
    if (found == settings.values().presets.end()) return presets;
    for (Preset own : found->second) {
        std::erase_if(own.params, [&](const auto& setting) {
            return !takes_setting(sketch, setting.first, setting.second);
        });
        std::erase_if(presets, [&](const Preset& other) {
            return lower_case(other.name) == lower_case(own.name);
        });
        presets.push_back(std::move(own));
    }
    return presets;
}

bool PresetPicker::is_own(const Sketch& sketch, const std::string& name) const {
    const auto found = settings_.values().presets.find(sketch.source);
    return found != settings_.values().presets.end() && find_preset(found->second, name) != nullptr;
}

void PresetPicker::store(const std::string& source, const Preset& preset) {
    const auto problem = settings_.change([&](SettingsValues& values) {
        std::vector<Preset>& presets = values.presets[source];
        std::erase_if(presets, [&](const Preset& other) {
            return lower_case(other.name) == lower_case(preset.name);
        });
        if (!preset.params.empty()) presets.push_back(preset);
    });
    const char* done = preset.params.empty() ? "deleted" : "saved";
    if (!problem) return context_.notify(format_text("The preset '{}' is {}", preset.name, done));
    context_.show_error(format_text("the preset '{}' is {} only until the window closes: {}",
                                    preset.name, done, *problem));
}

void PresetPicker::draw_choices(Player& player, const std::vector<Preset>& presets,
                                const std::string& current) {
    for (const Preset& preset : presets) {
        if (list_item("preset:" + preset.name, preset.name, preset.name == current)) {
            last_chosen_ = preset.name;
            context_.later([&player, preset, presets] {
                const ParamTexts present = player.simulation().checkpoint_without_fields().params;
                // What holds for the sketch's presets holds for the user's own too.
                player.set_params(settings_for(player.sketch(), preset, presets, present),
                                  std::ranges::any_of(player.sketch().presets, &Preset::restarts));
            });
        }
        tooltip(describe_preset(preset));
    }
    if (!presets.empty()) ImGui::Separator();
    if (menu_item("Save as a preset...")) {
        asks_for_name_ = true;
        name_ = is_own(player.sketch(), last_chosen_) ? last_chosen_ : "";
    }
    if (is_own(player.sketch(), current) && menu_item("Delete this preset"))
        store(player.sketch().source, Preset{current});
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
}

void PresetPicker::draw(Player& player) {
    const Sketch& sketch = player.sketch();
    if (std::ranges::none_of(sketch.params, belongs_in_preset)) return;
    const std::vector<Preset> presets = with_default_entry(sketch, all_presets(sketch, settings_));
    std::string current;
    for (const Preset& preset : presets) {
        if ((current.empty() || current != last_chosen_) &&
            is_in_force(sketch, preset, presets, player.simulation().params()))
            current = preset.name;
    }
    note_status("preset", current);
    note_status("presets", names_of(presets));

    begin_row("Preset", "A named choice of params");
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const std::string label = !current.empty() ? current : presets.empty() ? "none yet" : "custom";
    const std::string shown = elided(label, shared_width(1) - ImGui::GetFrameHeight() - padding.x);
    if (ImGui::BeginCombo("##preset", nullptr, ImGuiComboFlags_HeightLarge)) {
        draw_choices(player, presets, current);
        ImGui::EndCombo();
    } else {
        mark("preset");
    }
    draw_text({corner.x + padding.x, corner.y + padding.y}, {0, 0}, shown,
              current.empty() ? color::faint : color::text);
}

void PresetPicker::draw_dialog(Player& player) {
    dialog("preset name", asks_for_name_, [&] {
        heading("Save the present params as a preset");
        ImGui::Spacing();
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(scaled(340));
        bool saves = ImGui::InputTextWithHint(
            "##name", "Its name", &name_,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
        mark("dialog:name");
        const std::string name(trim(name_));
        const bool replaces = is_own(player.sketch(), name);
        const bool is_taken = !replaces && find_preset(player.sketch().presets, name) != nullptr;
        text(is_taken   ? "The sketch has a preset of that name."
             : replaces ? "This replaces your preset of that name."
                        : "It is kept in your settings, not in the sketch.",
             is_taken ? color::error : color::faint);
        ImGui::Spacing();
        const float width = scaled(88);
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + scaled(332) - 2 * width);
        if (button("Cancel", "", width) || key_pressed(ImGuiKey_Escape)) asks_for_name_ = false;
        ImGui::SameLine();
        ImGui::BeginDisabled(is_taken || name.empty());
        saves |= button(replaces ? "Replace" : "Save", "", width, true);
        mark("dialog:accept");
        ImGui::EndDisabled();
        if (!saves || is_taken || name.empty()) return;
        store(player.sketch().source, present_preset(player, name));
        last_chosen_ = name;
        asks_for_name_ = false;
    });
}

}  // namespace runnel::viewer
