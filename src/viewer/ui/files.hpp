#pragma once

#include <map>
#include <string_view>

namespace runnel::viewer {

/// The fonts and the gallery's previews, by file name.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace runnel::viewer
