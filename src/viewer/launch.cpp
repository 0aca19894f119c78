#include "viewer/launch.hpp"

#include <filesystem>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel::viewer {
namespace {

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/";
    if (lower_case(word).find_first_not_of(plain) == std::string::npos) return word;
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

/// So that no option is read into it.
std::string as_path(const std::string& name) {
    return shell_word(name.starts_with('-') ? "./" + name : name);
}

}  // namespace

std::string short_name_of(const std::string& sketch) {
    std::filesystem::path path = std::filesystem::absolute(sketch).lexically_normal();
    if (!path.has_filename() || path.filename() == "sketch.toml") path = path.parent_path();
    return path.stem();
}

std::string command_for(const Launch& launch, int64_t steps, const std::string& image) {
    std::string line = format_text("runnel run {} --steps {}", as_path(launch.sketch), steps);
    for (const auto& [name, value] : launch.params)
        line += " --set " + shell_word(format_text("{}={}", name, value));
    for (const auto& [field, file] : launch.inputs)
        line += " --in " + shell_word(format_text("{}={}", field, file));
    if (launch.seed != 0) line += format_text(" --seed {}", launch.seed);
    if (launch.backend != Backend::automatic)
        line += format_text(" --backend {}", name_of(launch.backend));
    return line + " --image " + as_path(image);
}

}  // namespace runnel::viewer
