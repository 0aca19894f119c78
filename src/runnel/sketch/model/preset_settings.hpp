#pragma once

#include "runnel/sketch/model/ensemble.hpp"
#include "runnel/sketch/model/params.hpp"

// What choosing a preset does to a sketch's params.

namespace runnel {

/// Values of params by name, as typed after `--set NAME=`.
using ParamTexts = std::map<std::string, std::string>;

/// The preset of this name, in any letter case; null if there is none.
const Preset* find_preset(const std::vector<Preset>& presets, std::string_view name);

/// The settings that take a run to `preset`: its own, and the defaults of the params that only the
/// `others` change. `present` has the run's params, as a checkpoint does.
ParamTexts settings_for(const Sketch& sketch, const Preset& preset,
                        const std::vector<Preset>& others, const ParamTexts& present);
/// Whether those settings would change nothing.
bool is_in_force(const Sketch& sketch, const Preset& preset, const std::vector<Preset>& others,
                 const ParamValues& params);

/// The settings that start a run from the sketch's preset `name`, with those `given` and the sweep
/// on top. `resumed` has the params of its checkpoint, if any.
ParamTexts with_preset(const Sketch& sketch, const std::string& name, const ParamTexts& given,
                       const Sweep& sweep = {}, const ParamTexts& resumed = {});

}  // namespace runnel
