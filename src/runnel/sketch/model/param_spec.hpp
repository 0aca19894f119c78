#pragma once

#include <optional>
#include <vector>

#include "runnel/core/option.hpp"
#include "runnel/glsl/source_text.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

/// An option of a sketch. Its value is always one number, as `check_option` returns it.
///
/// A vector is several params. Its components, such as `wind.x`, are ordinary ones that formulas,
/// settings and checkpoints use. Before them comes `wind` itself, which is the name in GLSL and has
/// their type. Its own number is derived, as the vector's length.
struct ParamSpec : OptionSpec {
    Origin origin;
    /// Set for a param that is computed from others, and cannot be set.
    std::optional<Formula> derived;
    /// Replaces `default_value`, for a param that is computed from others until it is set.
    std::optional<Formula> default_formula;
    /// GLSL sees the param as a constant, even if no shape or radius names it.
    bool constant = false;
    /// The values that `runnel tune` tries.
    std::vector<double> candidates;
    /// The viewer shows no widget for the param.
    bool hidden = false;
    /// The names of a vector's components; empty for any other param.
    std::vector<std::string> components;
    /// The vector is red, green, blue and perhaps alpha.
    bool is_color = false;

    bool is_vector() const { return !components.empty(); }
    bool is_component() const { return name.find('.') != std::string::npos; }
    double default_number() const { return std::get<double>(default_value); }
};

}  // namespace runnel
