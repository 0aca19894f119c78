#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace runnel {

/// What the comment after a uniform says about its widget.
struct UniformComment {
    /// From "0..10", "[0, 10]", or "min 0" and "max 10".
    std::optional<double> min;
    std::optional<double> max;
    /// From "default 2", "default 1, 0.5" or "#ff8800". Empty, or one for each component.
    std::vector<double> defaults;
    /// From "color" or "#ff8800".
    bool is_color = false;
};

/// Any other words are prose, so no comment is an error. `count` is the uniform's components.
UniformComment read_uniform_comment(std::string_view text, size_t count);

}  // namespace runnel
