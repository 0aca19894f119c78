#pragma once

#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Values for a template's `$SLOT`s, whose names are words in capitals, joined by underscores.
using Slots = std::map<std::string, std::string>;
/// The lines between `#each NAME` and `#end` repeat for each entry of the list NAME.
/// `#each SLOT < 4` needs no list: it counts from 0.
using Lists = std::map<std::string, std::vector<Slots>>;

/// Fills one of the engine's files. Repeating lines here, not in a GLSL loop, gives literal array
/// indices, which every compiler keeps in registers.
SourceText fill_template(const std::string& path, const Slots& slots, const Lists& lists);

/// The zeros that pad a value to a vec4's arguments: ", 0, 0" for two components.
inline std::string padding_to_four(size_t components) {
    return std::string(", 0, 0, 0").substr(3 * (components - 1));
}

/// A slot's value for `#if`.
inline std::string flag(bool on) {
    return on ? "1" : "0";
}

}  // namespace runnel
