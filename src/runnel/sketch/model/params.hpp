#pragma once

#include <map>

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

using ParamValues = std::map<std::string, double>;

/// Reads a value as typed after `--set NAME=`, and checks it against the param's type and range.
double parse_param(const ParamSpec& param, std::string_view text);

/// As code that computes in floats sees it.
std::string glsl_type_of(const ParamSpec& param);
/// The name in GLSL of one of the param's choices.
std::string choice_constant(const ParamSpec& param, const std::string& choice);
/// Refuses a value that would overflow or underflow as a float; `use` says where it becomes one.
void require_float(const std::string& name, double value, std::string_view use);

/// Parses `text` for the param `name`, which must exist and not be derived.
double parse_setting(const Sketch& sketch, const std::string& name, std::string_view text);

/// Those of `settings` that still apply after an edit. A param whose default was edited takes it.
std::map<std::string, std::string> carry_settings(std::map<std::string, std::string> settings,
                                                  const Sketch& before, const Sketch& after);

/// What the param would be, beside these others, had nobody set it.
double default_of(const ParamSpec& param, const ParamValues& params);

/// The requirement's message, with its condition and the values in it, unless it holds.
std::optional<std::string> problem_with(const Requirement& requirement, const Sketch& sketch,
                                        const Formula::Lookup& value_of);

/// Every param's value: `chosen`, then defaults, then derived ones. Checks the requirements that
/// name no metric.
ParamValues resolve_params(const Sketch& sketch, const ParamValues& chosen);

/// Those that a saved field carries along, as text: an RLE file has its rule, and an XYZ file its
/// box.
std::map<std::string, std::string> params_for_files(const Sketch& sketch,
                                                    const ParamValues& params);

double evaluate(const Formula& formula, const ParamValues& params);
/// Refuses a result that is not a whole number from 0 to `max_count`; `what` names it in the
/// message.
int64_t evaluate_count(const Formula& formula, const ParamValues& params, int64_t max_count,
                       const Origin& origin, std::string_view what);

}  // namespace runnel
