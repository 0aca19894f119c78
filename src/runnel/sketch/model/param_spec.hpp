#pragma once

#include <optional>
#include <vector>

#include "runnel/core/option.hpp"
#include "runnel/glsl/source_text.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

/// An option of a sketch. Its value is always one number, as `check_option` returns it.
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

    double default_number() const { return std::get<double>(default_value); }
};

}  // namespace runnel
