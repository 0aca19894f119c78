#pragma once

#include <string_view>

namespace runnel {

/// Which kind of shader does the work.
enum class Backend {
    automatic,  ///< The fastest correct form for the device.
    fragment,   ///< Draws over data packed in textures.
    compute,    ///< Plain compute shaders over storage buffers.
};

/// "auto", "fragment" or "compute".
std::string_view name_of(Backend backend);
Backend parse_backend(std::string_view name);

}  // namespace runnel
