#include "runnel/sketch/model/tuning.hpp"

#include "runnel/core/named.hpp"
#include "runnel/core/option.hpp"

namespace runnel {
namespace {

struct KernelSetting : OptionSpec {
    std::optional<int> SketchTuning::*member;
};

const KernelSetting& kernel_setting(const std::string& name) {
    const auto setting = [](const char* key, std::optional<int> SketchTuning::*member) {
        return KernelSetting{{.name = key, .type = OptionType::integer, .min = 0, .max = 1024},
                             member};
    };
    static const std::vector<KernelSetting> settings{
        setting("depth", &SketchTuning::depth),
        setting("unroll", &SketchTuning::unroll),
        setting("band_rows", &SketchTuning::band_rows),
        setting("strips", &SketchTuning::strips),
        setting("lines", &SketchTuning::lines),
        setting("own_lines", &SketchTuning::own_lines),
        setting("lanes", &SketchTuning::lanes),
        setting("slots", &SketchTuning::slots),
        setting("pair_threads", &SketchTuning::pair_threads),
        setting("pair_held", &SketchTuning::pair_held),
        setting("pair_unroll", &SketchTuning::pair_unroll),
        setting("pair_teams", &SketchTuning::pair_teams),
        setting("threads", &SketchTuning::threads),
        setting("packed", &SketchTuning::packed)};
    if (const KernelSetting* found = find_named(settings, name)) return *found;
    throw_input_error("there is no kernel setting '{}'", name);
}

}  // namespace

int check_kernel_setting(const std::string& name, double value) {
    return static_cast<int>(
        std::get<double>(check_option(kernel_setting(name), value, Wording::op)));
}

Knob knob_except(std::string name, std::vector<int> values, int present) {
    std::erase(values, present);
    return {std::move(name), std::move(values)};
}

void turn_knobs(SketchTuning& tuning, const std::map<std::string, int>& values) {
    for (const auto& [name, value] : values) {
        std::optional<int>& setting = tuning.*kernel_setting(name).member;
        if (!setting) setting = check_kernel_setting(name, value);
    }
}

}  // namespace runnel
