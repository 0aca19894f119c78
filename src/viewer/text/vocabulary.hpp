#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace runnel::viewer {

/// What the editor knows of a name.
struct KnownName {
    /// `own` is a name from the user's code, `sketch` a field, param or metric, and `given` a
    /// variable that GLSL, Runnel or Shadertoy supplies. Completion offers them in this order.
    enum class Kind : uint8_t { sketch, own, given, type, function, keyword };

    Kind kind = Kind::own;
    /// A signature or a few words, for completion to show.
    std::string detail;
    bool is_field = false;
};

using Vocabulary = std::map<std::string, KnownName, std::less<>>;

/// GLSL's names, and those that Shadertoy gives a shader or that Runnel gives a sketch's pass.
Vocabulary builtin_vocabulary(bool for_shadertoy);
/// What can follow a field's name and a dot.
const Vocabulary& field_members();
/// What can follow "brush.".
const Vocabulary& brush_members();

}  // namespace runnel::viewer
