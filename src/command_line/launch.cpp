#include "command_line/launch.hpp"

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel {

std::string command_for(const Launch& launch, int64_t steps, const std::string& image) {
    std::string line = format_text("runnel run {} --steps {}", shell_path(launch.sketch), steps);
    for (const auto& [name, value] : launch.params)
        line += " --set " + shell_word(format_text("{}={}", name, value));
    for (const auto& [field, file] : launch.inputs)
        line += " --in " + shell_word(format_text("{}={}", field, file));
    if (!launch.resume.empty()) line += " --resume " + shell_path(launch.resume);
    if (launch.seed) line += format_text(" --seed {}", *launch.seed);
    if (launch.backend != Backend::automatic)
        line += format_text(" --backend {}", name_of(launch.backend));
    if (launch.debug) line += " --debug";
    return line + " --image " + shell_path(image);
}

}  // namespace runnel
