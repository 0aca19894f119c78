#include "runnel/sketch/model/colormaps.hpp"

#include <filesystem>

#include "runnel/core/embedded.hpp"
#include "runnel/core/named.hpp"
#include "runnel/glsl/source_text.hpp"

namespace runnel {
namespace {

constexpr std::string_view colormap_folder = "assets/colormaps/";

}  // namespace

std::vector<std::string> colormap_names() {
    std::vector<std::string> names;
    for (const auto& [path, text] : embedded_files()) {
        if (path.starts_with(colormap_folder)) names.push_back(std::filesystem::path(path).stem());
    }
    return names;
}

std::vector<uint32_t> colormap_stops(const std::string& name) {
    const auto text = read_embedded(format_text("{}{}.txt", colormap_folder, name));
    if (!text) throw InputError(unknown("colour map", name, colormap_names()));
    std::vector<uint32_t> stops;
    for (const std::string_view line : split(*text, '\n')) {
        if (line.empty() || line.starts_with('#')) continue;
        const auto rgb = static_cast<uint32_t>(std::stoul(std::string(line), nullptr, 16));
        stops.push_back(rgb >> 16U | (rgb & 0xff00U) | (rgb & 0xffU) << 16U);
    }
    return stops;
}

}  // namespace runnel
