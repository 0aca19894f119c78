#pragma once

#include <string>
#include <vector>

namespace runnel {

/// Where a sketch receives the viewer's mouse and keys.
struct ControlsSpec {
    /// The four params that the viewer's mouse sets, as Shadertoy's `iMouse`. Usually empty.
    std::vector<std::string> mouse_params;
    /// The field that receives the viewer's keys, laid out as Shadertoy's keyboard. Usually empty.
    std::string keyboard_field;
};

}  // namespace runnel
