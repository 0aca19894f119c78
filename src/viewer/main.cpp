#include <getopt.h>

#include <filesystem>

#include "runnel/core/exit_status.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "viewer/app.hpp"

namespace runnel::viewer {
namespace {

/// `runnel view` has the help, and hands its arguments on.
Options parse_options(int argc, char** argv) {
    constexpr std::array<option, 9> known{{{"set", required_argument, nullptr, 'p'},
                                           {"in", required_argument, nullptr, 'i'},
                                           {"seed", required_argument, nullptr, 'r'},
                                           {"backend", required_argument, nullptr, 'b'},
                                           {"steps", required_argument, nullptr, 's'},
                                           {"fps", required_argument, nullptr, 'f'},
                                           {"resume", required_argument, nullptr, 'c'},
                                           {"debug", no_argument, nullptr, 'd'},
                                           {}}};
    Options options;
    Launch& launch = options.launch;
    const auto assign = [](std::map<std::string, std::string>& values, std::string_view form) {
        const auto [name, value] = parse_assignment(optarg, form);
        values[name] = value;
    };
    for (int code = 0; (code = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
        switch (code) {
            case 'p': assign(launch.params, "NAME=VALUE"); break;
            case 'i': assign(launch.inputs, "FIELD=FILE"); break;
            case 'r': launch.seed = parse_seed(optarg); break;
            case 'b': launch.backend = parse_backend(optarg); break;
            case 'c': launch.resume = optarg; break;
            case 'd': launch.debug = true; break;
            case 's': options.steps = parse_count(optarg, 0); break;
            case 'f':
                options.max_frames_per_second = static_cast<double>(parse_count(optarg, 1));
                break;
            default: throw_input_error("see `runnel view --help`");
        }
    }
    if (argc - optind > 1) throw_input_error("name one sketch; see `runnel view --help`");
    if (optind < argc && is_checkpoint(argv[optind])) launch.resume = argv[optind++];
    if (optind < argc) {
        launch.sketch = argv[optind];
    } else if (!launch.resume.empty()) {
        launch.sketch = source_of(load_checkpoint(launch.resume));
    }
    // A misspelt name is bad usage. What is wrong inside a sketch is shown in the window.
    if (!std::filesystem::exists(launch.sketch)) load_builtin_sketch(launch.sketch);
    return options;
}

}  // namespace
}  // namespace runnel::viewer

int main(int argc, char** argv) {
    using namespace runnel::viewer;
    return runnel::exit_status_of([&] { App(parse_options(argc, argv)).run(); });
}
