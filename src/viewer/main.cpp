#include "runnel/core/exit_status.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/sketch/model/preset_settings.hpp"
#include "viewer/app.hpp"
#include "viewer/live_window.hpp"

namespace {

/// How the Python module starts this program: the number of a socket follows.
constexpr std::string_view follow_option = "--follow=";

/// Turns `--preset` into settings before the window opens, so that a wrong name is bad usage.
runnel::ViewRequest with_preset_applied(runnel::ViewRequest request) {
    if (!request.preset) return request;
    runnel::Launch& launch = request.launch;
    runnel::Sketch sketch = runnel::load_sketch(launch.sketch);
    sketch.presets = runnel::viewer::all_presets(sketch, runnel::viewer::Settings());
    runnel::ParamTexts resumed;
    if (!launch.resume.empty()) resumed = runnel::load_checkpoint_header(launch.resume).params;
    launch.params = runnel::with_preset(sketch, *request.preset, launch.params, {}, resumed);
    return request;
}

}  // namespace

int main(int argc, char** argv) {
    return runnel::exit_status_of([&] {
        const std::vector<std::string> words(argv + 1, argv + argc);
        if (words.size() == 1 && words[0].starts_with(follow_option)) {
            const int64_t socket = runnel::parse_count(words[0].substr(follow_option.size()), 0);
            return runnel::viewer::LiveWindow(static_cast<int>(socket)).run();
        }
        if (words.size() == 1 && words[0] == runnel::viewer::compile_option)
            return runnel::viewer::serve_compile();
        runnel::viewer::App(with_preset_applied(runnel::parse_view_request(words))).run();
    });
}
