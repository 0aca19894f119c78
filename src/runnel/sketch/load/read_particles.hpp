#pragma once

#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads `[particles]`, after the params and fields and before the passes.
void read_populations(const TomlValue& table, Sketch& sketch);

/// The keys of a pass that only particles have.
const std::vector<std::string>& particle_keys();

/// Reads those keys, for a pass that has code and is otherwise complete.
void read_particle_keys(const TomlValue& entry, const Sketch& sketch, PassSpec& pass);

/// Adds what the populations need, once the rest of the sketch has been read.
void complete_populations(Sketch& sketch);

}  // namespace runnel
