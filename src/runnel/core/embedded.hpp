#pragma once

#include <map>
#include <string_view>

namespace runnel {

/// The files under shaders/ and assets/, by their path in the source tree.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace runnel
