#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/commands.hpp"
#include "runnel/core/named.hpp"

namespace runnel::cli {

void view_command(const ViewerArguments& view, const SharedOptions& shared) {
    if (shared.json) throw_input_error("--json needs a command that prints a result; see --help");
    if (!shared.device.empty()) {
        throw_input_error(
            "--device does not apply to the viewer, which runs on the device that draws its "
            "window");
    }
    const std::string viewer =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("runnel-viewer");
    std::vector<std::string> arguments = concatenated({viewer}, view.options);
    if (shared.backend) arguments.push_back(format_text("--backend={}", name_of(*shared.backend)));
    if (!view.sketch.empty()) arguments.insert(arguments.end(), {"--", view.sketch});
    std::vector<char*> argv;
    argv.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
    execv(argv[0], argv.data());
    throw_run_error("cannot start {}: {}. `runnel --help` lists the commands that need no window",
                    viewer, std::strerror(errno));
}

}  // namespace runnel::cli
