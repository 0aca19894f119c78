#include "runnel/sketch/load/read_presets.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/preset_settings.hpp"

namespace runnel {
namespace {

/// The value as it would be typed after `--set NAME=`.
std::string text_of_setting(const TomlValue& value) {
    using enum TomlValue::Type;
    if (value.type == text) return value.text();
    if (value.type == boolean) return value.flag() ? "true" : "false";
    if (value.type != list) return format_text("{}", value.number());
    std::vector<double> numbers;
    for (const TomlValue& component : value.list()) numbers.push_back(component.number());
    return format_text("{}", fmt::join(numbers, ","));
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
    try {
        parse_settings(sketch, by_component(sketch, {{name, text}}));
    } catch (const InputError& error) {
        value.reject(format_text("in the preset '{}': {}", preset.name, error.what()));
    }
    preset.params[name] = text;
}

}  // namespace

std::vector<Preset> read_presets(const TomlValue& table, const Sketch& sketch) {
    std::vector<Preset> presets;
    const TomlValue* restart = table.find("restart");
    if (restart != nullptr && restart->type == TomlValue::Type::table) restart = nullptr;
    const bool restarts = restart != nullptr && restart->flag();
    for (const TomlValue& entry : table.table()) {
        if (&entry == restart) continue;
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
        Preset& preset = presets.emplace_back(Preset{entry.name, {}, restarts});
        for (const TomlValue& value : entry.table()) add_setting(preset, value.name, value, sketch);
    }
    return presets;
}

}  // namespace runnel
