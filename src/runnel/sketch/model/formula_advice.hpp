#pragma once

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

// What formulas and equations both tell a user who writes max(u).

namespace runnel {

/// Whether a function of this name and one argument would reduce a field to a number.
inline bool is_reduction(std::string_view name) {
    return listed("sum mean min max", name);
}

inline std::string reduction_advice(std::string_view name) {
    return format_text(
        "for the {0} over all cells, define a metric, as in metrics.u_{0} = {{ {0} = \"u\" }}, and "
        "use its name{1}",
        name, listed("min max", name) ? format_text("; {}(a, b) takes two numbers", name) : "");
}

}  // namespace runnel
