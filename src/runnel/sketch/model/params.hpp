#pragma once

#include <map>

#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

using ParamValues = std::map<std::string, double>;

/// Reads a value as typed after `--set NAME=`, and checks it against the param's type and range.
double parse_param(const ParamSpec& param, std::string_view text);

/// The param's GLSL type. With `in_doubles`, for code that computes in doubles.
std::string glsl_type_of(const ParamSpec& param, bool in_doubles = false);
/// The name in GLSL of one of the param's choices.
std::string choice_constant(const ParamSpec& param, const std::string& choice);
/// Refuses a value that would overflow or underflow as a float; `use` says where it becomes one.
void require_float(const std::string& name, double value, std::string_view use);

/// The channels, from 0 to 1, of "#f80", "#ff8800" or "#ff880080". Nothing for any other text.
std::optional<std::vector<double>> parse_hex_color(std::string_view text);
/// The param's one number, or the components of a vector.
std::vector<double> numbers_of(const ParamSpec& param, const ParamValues& params);
/// The param's value as it would be typed after `--set NAME=`, also for a vector.
std::string format_param(const ParamSpec& param, const ParamValues& params);

/// The settings with each vector's, such as wind=1,0.5, split into those of its components. A
/// component's own setting wins.
std::map<std::string, std::string> by_component(const Sketch& sketch,
                                                std::map<std::string, std::string> settings);
/// Parses `text` for the param `name`, which must exist and be neither derived nor a vector.
double parse_setting(const Sketch& sketch, const std::string& name, std::string_view text);
/// The values `chosen` so far, with each of the `settings` parsed and put over them.
ParamValues parse_settings(const Sketch& sketch, const std::map<std::string, std::string>& settings,
                           ParamValues chosen = {});

/// The `settings` that still apply after an edit. A param whose default was edited is reset to it.
std::map<std::string, std::string> carry_settings(std::map<std::string, std::string> settings,
                                                  const Sketch& before, const Sketch& after);

/// The value that the param would have if it were not set, given the other params.
double default_of(const ParamSpec& param, const ParamValues& params);

/// Nothing if the requirement holds; otherwise its message, with its condition and values.
std::optional<std::string> problem_with(const Requirement& requirement, const Sketch& sketch,
                                        const Formula::Lookup& value_of);

/// Every param's value: `chosen`, then defaults, then derived ones. Checks the requirements that
/// name no metric.
ParamValues resolve_params(const Sketch& sketch, const ParamValues& chosen);

/// The params that are saved with a field, as text: the rule for an RLE file, and the box for an
/// XYZ file.
std::map<std::string, std::string> params_for_files(const Sketch& sketch,
                                                    const ParamValues& params);

double evaluate(const Formula& formula, const ParamValues& params);
/// Refuses a result that is not a whole number from 0 to `max_count`; `what` names it in the
/// message.
int64_t evaluate_count(const Formula& formula, const ParamValues& params, int64_t max_count,
                       const Origin& origin, std::string_view what);

}  // namespace runnel
