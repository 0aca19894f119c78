#include <algorithm>
#include <cmath>

#include "runnel/core/format.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "viewer/panels/panels.hpp"

namespace runnel::viewer {
namespace {

/// Draws a slider, and returns the new value if the user moved it.
std::optional<double> number_widget(const ParamSpec& param, double value) {
    const std::string id = "##" + param.name;
    const bool whole = param.type == OptionType::integer;
    const char* format = whole ? "%.0f" : "%.4g";
    const double low = param.min.value_or(-HUGE_VAL);
    const double high = param.max.value_or(HUGE_VAL);
    bool changed = false;
    if (param.min && param.max) {
        const bool spans_decades = low > 0 && high > 1000 * low;
        changed = ImGui::SliderScalar(id.c_str(), ImGuiDataType_Double, &value, &low, &high, format,
                                      spans_decades ? ImGuiSliderFlags_Logarithmic : 0);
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
    if (!formula) return param.doc;
    return format_text("{}{}= {}{}", param.doc, param.doc.empty() ? "" : "\n", formula->text(),
                       param.derived ? "" : ", until it is set");
}

}  // namespace

void draw_params(ViewerContext& context, Player& player) {
    const NameSet constants = constant_params(player.sketch());
    for (const ParamSpec& param : player.sketch().params) {
        if (param.hidden) continue;
        const bool recompiles = constants.contains(param.name);
        begin_row(param.name, help_for(param));
        const auto changed = widget(param, player.simulation().params().at(param.name), recompiles);
        tooltip(help_for(param));
        if (!changed) continue;
        context.later([&player, name = param.name, changed] { player.set_param(name, *changed); },
                      recompiles ? "Compiling" : "");
    }
}

}  // namespace runnel::viewer
