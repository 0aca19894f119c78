#pragma once

#include <span>

#include "command_line/launch.hpp"

// The options of `runnel view`. `runnel` lists them in its help and passes them on to
// `runnel-viewer`, which applies them.

namespace runnel {

struct ViewRequest {
    Launch launch{"gray-scott"};
    /// The preset that `launch.params` go on top of.
    std::optional<std::string> preset;
    /// The first sketch pauses after this many steps.
    std::optional<int64_t> steps;
    int64_t max_frames_per_second = 60;
};

struct ViewOption {
    std::string name;
    /// The value's placeholder in the help. Empty for a flag.
    std::string form;
    std::string help;
    void (*apply)(ViewRequest& request, const std::string& value);
    bool repeatable = false;
};

constexpr auto debug_help = "Turn on printf, assert, bounds checks and the trap for NaN";

std::span<const ViewOption> view_options();
/// Reads the arguments of `runnel-viewer`, without the program's name. Bad usage is an InputError.
ViewRequest parse_view_request(std::span<const std::string> words);

}  // namespace runnel
