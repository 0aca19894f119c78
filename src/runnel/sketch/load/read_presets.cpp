#include "runnel/sketch/load/read_presets.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/preset_settings.hpp"

namespace runnel {
namespace {

/// The value as it would be typed after `--set NAME=`.
std::string text_of_setting(const TomlValue& value) {
    using Type = TomlValue::Type;
    if (value.type == Type::text) return value.text();
    if (value.type == Type::boolean) return value.flag() ? "true" : "false";
    if (value.type != Type::list) return format_text("{}", value.number());
    std::vector<double> numbers;
    for (const TomlValue& component : value.list()) numbers.push_back(component.number());
    return format_text("{}", fmt::join(numbers, ","));
}

/// Runs `check`, and gives its error the preset's name and the line of `place`.
void check_in_preset(const Preset& preset, const TomlValue& place,
                     const std::function<void()>& check) {
    try {
        check();
    } catch (const InputError& error) {
        place.reject(format_text("in the preset '{}': {}", preset.name, error.what()));
    }
}

void add_setting(Preset& preset, const std::string& name, const TomlValue& value,
                 const Sketch& sketch) {
    // TOML reads `wind.x = 1` as a table.
    if (value.type == TomlValue::Type::table && !value.children.empty()) {
        for (const TomlValue& part : value.children)
            add_setting(preset, name + "." + part.name, part, sketch);
        return;
    }
    const std::string text = text_of_setting(value);
    check_in_preset(preset, value, [&] {
        parse_settings(sketch, by_component(sketch, {{name, text}}));
    });
    preset.params[name] = text;
}

bool has_valid_defaults(const Sketch& sketch) {
    try {
        resolve_params(sketch, {});
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::vector<Preset> read_presets(const TomlValue& table, const Sketch& sketch) {
    // A sketch whose defaults break a requirement waits for settings, which its presets may too.
    const bool checks_requirements = has_valid_defaults(sketch);
    std::vector<Preset> presets;
    for (const TomlValue& entry : table.table()) {
        if (entry.type != TomlValue::Type::table) {
            entry.reject(
                entry.is_from_dict
                    ? format_text("write a preset as '{}': {{'PARAM': VALUE}}", entry.name)
                    : format_text("write a preset as {} = {{ PARAM = VALUE }}", entry.name));
        }
        if (trim(entry.name).empty()) entry.reject("a preset needs a name");
        if (find_preset(presets, entry.name) != nullptr) {
            entry.reject(format_text("'{}' is there twice; letter case does not tell presets apart",
                                     entry.name));
        }
        Preset& preset = presets.emplace_back(Preset{entry.name});
        for (const TomlValue& value : entry.table()) add_setting(preset, value.name, value, sketch);
        if (!checks_requirements) continue;
        check_in_preset(preset, entry, [&] {
            resolve_params(sketch, parse_settings(sketch, by_component(sketch, preset.params)));
        });
    }
    return presets;
}

}  // namespace runnel
