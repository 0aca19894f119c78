#include "runnel/sketch/model/preset_settings.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

/// The params that some of the `others` move from their defaults, and that `own` does not set.
std::vector<const ParamSpec*> params_to_put_back(const Sketch& sketch, const ParamTexts& own,
                                                 const std::vector<Preset>& others) {
    std::vector<const ParamSpec*> params;
    for (const Preset& other : others) {
        for (const auto& [name, text] : by_component(sketch, other.params)) {
            const ParamSpec* param = &require_named(sketch.params, name, "param");
            if (own.contains(name) || std::ranges::count(params, param) > 0) continue;
            if (param->default_formula || parse_param(*param, text) != param->default_number())
                params.push_back(param);
        }
    }
    return params;
}

}  // namespace

const Preset* find_preset(const std::vector<Preset>& presets, std::string_view name) {
    const auto found = std::ranges::find(
        presets, lower_case(name), [](const Preset& preset) { return lower_case(preset.name); });
    return found == presets.end() ? nullptr : &*found;
}

ParamTexts settings_for(const Sketch& sketch, const Preset& preset,
                        const std::vector<Preset>& others, const ParamTexts& present) {
    ParamTexts settings = by_component(sketch, preset.params);
    std::vector<const ParamSpec*> put_back = params_to_put_back(sketch, settings, others);
    std::erase_if(put_back, [&](const ParamSpec* param) { return !present.contains(param->name); });
    if (put_back.empty()) return settings;

    // A default may follow from other params, so it is worked out from their new values.
    ParamTexts chosen = settings;
    for (const auto& [name, text] : present) {
        const ParamSpec* param = find_named(sketch.params, name);
        if (param != nullptr && !param->derived && std::ranges::count(put_back, param) == 0)
            chosen.emplace(name, text);
    }
    const ParamValues values = resolve_params(sketch, parse_settings(sketch, chosen));
    for (const ParamSpec* param : put_back)
        settings[param->name] = format_option(*param, values.at(param->name));
    return settings;
}

bool is_in_force(const Sketch& sketch, const Preset& preset, const std::vector<Preset>& others,
                 const ParamValues& params) {
    const ParamTexts own = by_component(sketch, preset.params);
    const auto holds = [&](const auto& setting) {
        return parse_setting(sketch, setting.first, setting.second) == params.at(setting.first);
    };
    const auto has_default = [&](const ParamSpec* param) {
        return params.at(param->name) == default_of(*param, params);
    };
    return std::ranges::all_of(own, holds) &&
           std::ranges::all_of(params_to_put_back(sketch, own, others), has_default);
}

ParamTexts with_preset(const Sketch& sketch, const std::string& name, const ParamTexts& given,
                       const Sweep& sweep, const ParamTexts& resumed) {
    if (sketch.presets.empty())
        throw_input_error("unknown preset '{}'; the sketch has no presets", name);
    const Preset* preset = find_preset(sketch.presets, name);
    if (preset == nullptr) throw InputError(unknown("preset", name, names_of(sketch.presets)));
    const ParamTexts on_top = by_component(sketch, given);
    Preset merged{name, on_top};
    merged.params.merge(by_component(sketch, preset->params));
    ParamTexts settings = settings_for(sketch, merged, sketch.presets, resumed);
    for (const auto& swept : sweep) {
        std::erase_if(settings, [&](const auto& setting) {
            const std::string& param = setting.first;
            return !on_top.contains(param) &&
                   (param == swept.first || param.starts_with(swept.first + "."));
        });
    }
    return settings;
}

}  // namespace runnel
