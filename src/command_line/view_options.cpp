#include "command_line/view_options.hpp"

#include <filesystem>

#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/io/formats/checkpoint.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel {
namespace {

using Text = const std::string&;

void assign(std::map<std::string, std::string>& values, Text text, std::string_view form) {
    const auto [name, value] = parse_assignment(text, form);
    values[name] = value;
}

void choose_sketch(Launch& launch, const std::vector<std::string>& paths) {
    if (paths.size() > 1) throw_input_error("name one sketch; see `runnel view --help`");
    const bool names_checkpoint = !paths.empty() && is_checkpoint(paths[0]);
    if (names_checkpoint) launch.resume = paths[0];
    if (!paths.empty() && !names_checkpoint) {
        launch.sketch = paths[0];
    } else if (!launch.resume.empty()) {
        launch.sketch = sketch_of_checkpoint(launch.resume);
    }
    // A misspelled name is bad usage, but an error inside a sketch is shown in the window.
    if (!std::filesystem::exists(launch.sketch)) load_builtin_sketch(launch.sketch);
}

}  // namespace

std::span<const ViewOption> view_options() {
    static const std::vector<ViewOption> options{
        {"--set", "NAME=VALUE", "Set a param",
         [](ViewRequest& view, Text text) { assign(view.launch.params, text, "NAME=VALUE"); },
         true},
        {"--preset", "NAME", "Start from one of the sketch's presets, or of your own",
         [](ViewRequest& view, Text text) { view.preset = text; }},
        {"--in", "FIELD=FILE", "Start a field from a file",
         [](ViewRequest& view, Text text) { assign(view.launch.inputs, text, "FIELD=FILE"); },
         true},
        {"--seed", "N", "Seed of the random numbers; default 0",
         [](ViewRequest& view, Text text) { view.launch.seed = parse_seed(text); }},
        {"--resume", "FILE", "Go on from a checkpoint",
         [](ViewRequest& view, Text text) { view.launch.resume = text; }},
        {"--steps", "N", "Pause after so many steps; 0 starts paused",
         [](ViewRequest& view, Text text) { view.steps = parse_count(text, 0); }},
        {"--fps", "N", "The most frames a second; default 60",
         [](ViewRequest& view, Text text) { view.max_frames_per_second = parse_count(text, 1); }},
        {"--debug", "", debug_help, [](ViewRequest& view, Text) { view.launch.debug = true; }},
        // Every command of `runnel` has this option, so its help is there.
        {"--backend", "NAME", "",
         [](ViewRequest& view, Text text) { view.launch.backend = parse_backend(text); }}};
    return options;
}

ViewRequest parse_view_request(std::span<const std::string> words) {
    const std::span<const ViewOption> options = view_options();
    ViewRequest request;
    std::vector<std::string> paths;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--") {
            paths.insert(paths.end(), word + 1, words.end());
            break;
        }
        if (!word->starts_with('-')) {
            paths.push_back(*word);
            continue;
        }
        const size_t equals = word->find('=');
        const ViewOption* option = find_named(options, word->substr(0, equals));
        const bool has_value = equals != std::string::npos;
        const bool is_flag = option != nullptr && option->form.empty();
        if (option == nullptr || (is_flag ? has_value : !has_value && word + 1 == words.end()))
            throw_input_error("cannot use '{}'; see `runnel view --help`", *word);
        option->apply(request, is_flag ? "" : has_value ? word->substr(equals + 1) : *++word);
    }
    choose_sketch(request.launch, paths);
    return request;
}

}  // namespace runnel
