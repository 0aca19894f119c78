#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "viewer/panels/panels.hpp"

namespace runnel::viewer {
namespace {

/// Draws a slider, and returns the new value if the user moved it.
std::optional<double> number_widget(const ParamSpec& param, double value) {
    const std::string id = "##" + param.name;
    const bool whole = param.type == OptionType::integer;
    // A vector's components have less room.
    const char* format = whole ? "%.0f" : param.is_component() ? "%.4g" : "%.6g";
    const double low = param.min.value_or(-HUGE_VAL);
    const double high = param.max.value_or(HUGE_VAL);
    bool changed = false;
    if (param.min && param.max) {
        const bool spans_decades = low > 0 && high > 1000 * low;
        changed = slider(param.name, value, low, high,
                         {.log = spans_decades, .format = format, .whole = whole});
    } else {
        const double size = std::max(std::abs(value), std::abs(param.default_number()));
        const double speed = std::max(size > 0 ? size : 1, whole ? 20.0 : 0.0) / 200;
        changed = ImGui::DragScalar(id.c_str(), ImGuiDataType_Double, &value,
                                    static_cast<float>(speed), nullptr, nullptr, format);
    }
    mark(param.name);
    if (!changed) return std::nullopt;
    return std::clamp(whole ? std::round(value) : value, low, high);
}

/// Draws the widget that suits a param, and returns the new value as text if the user changed it.
std::optional<std::string> widget(const ParamSpec& param, double value, bool recompiles) {
    const std::string current = format_option(param, value);
    if (param.derived) {
        text(format_text("{:.6g}", value), color::faint);
        return std::nullopt;
    }
    if (param.type == OptionType::choice) {
        const auto picked = combo(param.name, param.choices, current);
        return picked ? std::optional(param.choices[*picked]) : std::nullopt;
    }
    if (param.type == OptionType::boolean) {
        bool on = value != 0;
        const bool changed = ImGui::Checkbox(("##" + param.name).c_str(), &on);
        mark(param.name);
        return changed ? std::optional(format_option(param, on ? 1.0 : 0.0)) : std::nullopt;
    }
    // Dragging would compile the sketch for every value on the way.
    if (recompiles || param.type == OptionType::life_rule) return text_field(param.name, current);
    const std::optional<double> moved = number_widget(param, value);
    return moved ? std::optional(format_option(param, *moved)) : std::nullopt;
}

std::string help_for(const ParamSpec& param) {
    const std::optional<Formula>& formula = param.derived ? param.derived : param.default_formula;
    if (!formula || param.is_vector()) return param.doc;
    return format_text("{}{}= {}{}", param.doc, param.doc.empty() ? "" : "\n", formula->text(),
                       param.derived ? "" : ", until it is set");
}

/// Draws a swatch that opens a picker, beside the colour's text. Returns the user's new colour.
std::optional<std::string> color_widget(const ParamSpec& param, const ParamValues& values) {
    const std::vector<double> channels = numbers_of(param, values);
    std::array<float, 4> picked{0, 0, 0, 1};
    std::ranges::copy(channels, picked.begin());
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions |
        ImGuiColorEditFlags_NoDragDrop |
        (channels.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    const bool changed =
        ImGui::ColorEdit4(("##swatch " + param.name).c_str(), picked.data(), flags);
    mark(param.name + ":swatch");
    // ImGui's picker does not close itself for Esc. It is this popup under the widget's id.
    ImGui::PushID(("##swatch " + param.name).c_str());
    if (key_pressed(ImGuiKey_Escape) && ImGui::BeginPopup("picker")) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(shared_width(1));
    if (auto typed = text_field(param.name, format_param(param, values))) return typed;
    if (!changed) return std::nullopt;
    std::string hex = "#";
    for (size_t at = 0; at < channels.size(); ++at)
        hex += format_text("{:02x}", std::lround(255 * std::clamp(picked.at(at), 0.0F, 1.0F)));
    return hex;
}

void set_later(ViewerContext& context, Player& player, const std::string& name,
               const std::optional<std::string>& value, bool recompiles) {
    if (!value) return;
    context.later([&player, name, value] { player.set_param(name, *value); },
                  recompiles ? "Compiling" : "");
}

void draw_number_param(ViewerContext& context, Player& player, const ParamSpec& param,
                       const std::string& help, bool recompiles) {
    const auto changed = widget(param, player.simulation().params().at(param.name), recompiles);
    tooltip(help);
    set_later(context, player, param.name, changed, recompiles);
}

void draw_vector_param(ViewerContext& context, Player& player, const ParamSpec& param,
                       const NameSet& constants) {
    const std::vector<ParamSpec>& all = player.sketch().params;
    const ParamSpec& first = require_named(all, param.components[0], "param");
    if (param.is_color && !first.derived && !constants.contains(first.name)) {
        const auto changed = color_widget(param, player.simulation().params());
        tooltip(param.doc);
        return set_later(context, player, param.name, changed, false);
    }
    const float width = shared_width(static_cast<int>(param.components.size()));
    for (const std::string& name : param.components) {
        ParamSpec component = require_named(all, name, "param");
        component.doc = param.doc.empty() ? name : name + ": " + param.doc;
        if (name != first.name) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        draw_number_param(context, player, component, help_for(component),
                          constants.contains(name));
    }
}

}  // namespace

void draw_params(ViewerContext& context, Player& player) {
    const NameSet constants = constant_params(player.sketch());
    std::vector<const ParamSpec*> listed;
    for (const ParamSpec& param : player.sketch().params) {
        if (!param.hidden && !param.is_component()) listed.push_back(&param);
    }
    // A shader's own uniforms come before the params that every shader has, which no file declares.
    std::stable_partition(listed.begin(), listed.end(),
                          [](auto* param) { return !param->origin.file.empty(); });
    for (const ParamSpec* entry : listed) {
        const ParamSpec& param = *entry;
        begin_row(param.name, help_for(param));
        if (param.is_vector()) {
            draw_vector_param(context, player, param, constants);
        } else {
            draw_number_param(context, player, param, help_for(param),
                              constants.contains(param.name));
        }
    }
}

}  // namespace runnel::viewer
