#include "runnel/sketch/model/tuning.hpp"

#include "runnel/core/fail.hpp"

namespace runnel {

Knob knob_except(std::string name, std::vector<int> values, int present) {
    std::erase(values, present);
    return {std::move(name), std::move(values)};
}

void turn_knobs(SketchTuning& tuning, const std::map<std::string, int>& values) {
    const std::map<std::string, std::optional<int>*> knobs{
        {"depth", &tuning.depth},           {"unroll", &tuning.unroll},
        {"band_rows", &tuning.band_rows},   {"strips", &tuning.strips},
        {"lines", &tuning.lines},           {"pair_threads", &tuning.pair_threads},
        {"pair_held", &tuning.pair_held},   {"pair_unroll", &tuning.pair_unroll},
        {"pair_teams", &tuning.pair_teams}, {"threads", &tuning.threads},
        {"packed", &tuning.packed}};
    for (const auto& [name, value] : values) {
        if (!knobs.contains(name)) throw_input_error("there is no kernel setting '{}'", name);
        std::optional<int>& knob = *knobs.at(name);
        if (!knob) knob = value;
    }
}

}  // namespace runnel
