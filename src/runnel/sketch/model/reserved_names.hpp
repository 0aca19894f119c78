#pragma once

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Why a param or field cannot have this name in GLSL; empty if it can.
std::string name_problem(const std::string& name);
/// Refuses a name that has a `name_problem`. `what` is "param", "field" or "metric".
void check_name(const std::string& name, const Origin& origin, std::string_view what);

/// Whether a param, field or metric has this name.
bool has_name(const Sketch& sketch, const std::string& name);

// GLSL's rarer names are allowed, since they do no harm until code needs GLSL's meaning.

bool is_rare_keyword(std::string_view name);
bool is_rare_function(std::string_view name);
/// Adds a note for each param and field that has one of the rarer names.
void note_hidden_builtins(Sketch& sketch);

bool is_glsl_function(std::string_view name);
/// A built-in function that GLSL 4.30 has and GLSL ES 3.00 lacks.
bool is_desktop_function(std::string_view name);

}  // namespace runnel
