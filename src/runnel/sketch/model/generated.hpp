#pragma once

#include "runnel/sketch/model/sketch.hpp"

// What the code that the loader generates, for equations and boundaries, shares with later stages.

namespace runnel {

constexpr std::string_view axis_names = "xyz";

/// The first token of code that works out its own ghost cells. It is dropped before compiling.
constexpr std::string_view own_ghosts_mark = "rn_own_ghosts";

/// The function that an `Edge::ghost` defines. It takes a mirrored value and its place.
inline std::string ghost_function_name(const std::string& field, int axis, int side) {
    return format_text("rn_ghost_{}{}_{}", axis_names[axis], side, field);
}

/// GLSL for one axis of an `int`, `ivec2` or `ivec3`.
inline std::string along_axis(const std::string& vector, int axis, int axes) {
    return axes == 1 ? vector : format_text("{}.{}", vector, axis_names[axis]);
}

/// Leaves a plain mirror wherever a side has conditions at its face.
inline void drop_faces(Edges& edges) {
    for (auto& sides : edges) {
        for (Edge& edge : sides) {
            if (!edge.faces.empty()) edge = {.kind = edge.kind, .stated = true};
        }
    }
}

/// A param that follows from a formula, and that front ends do not list.
inline ParamSpec hidden_param(const std::string& name, Formula formula, bool is_double,
                              const Origin& origin) {
    ParamSpec param{{name, "", is_double ? OptionType::real64 : OptionType::real, 0.0}, origin};
    param.derived = std::move(formula);
    param.hidden = true;
    return param;
}

/// Whether the loader made the param for its own ends, so that users have no business with it.
inline bool is_internal(const ParamSpec& param) {
    return param.hidden && (param.name.starts_with("rn_") || (param.derived && !param.is_vector()));
}

/// The params that a user can name: all but those that the loader made for its own code.
inline std::vector<std::string> visible_param_names(const Sketch& sketch) {
    std::vector<std::string> names;
    for (const ParamSpec& param : sketch.params) {
        const bool is_spacing = param.name.size() == 2 && param.name[0] == 'd';
        if (!param.hidden || !param.derived || is_spacing) names.push_back(param.name);
    }
    return names;
}

}  // namespace runnel
