#pragma once

#include <array>
#include <string_view>

namespace runnel {

/// Which kind of shader does the work.
enum class Backend {
    automatic,  ///< The fastest correct form for the device.
    fragment,   ///< Draws over data packed in textures.
    compute,    ///< Plain compute shaders over storage buffers.
};

/// The names that users write, in the order of `Backend`.
constexpr std::array<std::string_view, 3> backend_names{"auto", "fragment", "compute"};

std::string_view name_of(Backend backend);
Backend parse_backend(std::string_view name);

}  // namespace runnel
