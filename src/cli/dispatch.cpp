// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/launch.hpp"
#include "command_line/view_options.hpp"
#include "runnel/cluster/agreement.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/library/op_catalog.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel::cli {
namespace {

using Text = const std::string&;

constexpr auto sketch_help =
    "A built-in's name, a folder, a .toml file, a fragment shader, or a Shadertoy export";

/// Adds an option whose value goes to `take`. An InputError from `take` gains the option's name.
CLI::Option* add_value(CLI::App& command, Text name, Text form, Text help,
                       const std::function<void(Text)>& take) {
    const auto take_each = [name, take](const CLI::results_t& values) {
        try {
            for (Text value : values) take(value);
        } catch (const InputError& error) {
            throw_input_error("{}: {}", name, error.what());
        }
        return true;
    };
    return command.add_option(name, take_each, help)->type_name(form);
}

CLI::Option* add_repeatable(CLI::App& command, Text name, Text form, Text help,
                            const std::function<void(Text)>& take) {
    return add_value(command, name, form, help + " (repeatable)", take)->take_all();
}

void add_field_files(CLI::App& command, Text name, Text help, std::vector<FieldFile>& files) {
    add_repeatable(command, name, "FIELD=FILE", help, [&files](Text text) {
        auto [field, file] = parse_assignment(text, "FIELD=FILE");
        files.push_back({std::move(field), std::move(file)});
    });
}

void add_shared_options(CLI::App& command, SharedOptions& shared) {
    const std::string group = "Shared options";
    add_value(command, "--backend", "NAME", "auto (the fastest form), fragment or compute",
              [&shared](Text text) { shared.backend = parse_backend(text); })
        ->group(group);
    add_value(command, "--device", "INDEX|NAME", "From `runnel devices`, which shows the default",
              [&shared](Text text) { shared.device = text; })
        ->group(group);
    command
        .add_flag_callback(
            "--json", [&shared] { shared.json = true; }, "Print the result as one JSON object")
        ->group(group);
    command.set_version_flag("--version", "runnel " RUNNEL_VERSION, "Print the version")
        ->group(group);
}

void add_sketch_options(CLI::App& command, SketchRequest& request) {
    command.add_option("SKETCH", request.sketch, sketch_help)->required()->type_name("");
    add_repeatable(command, "--set", "NAME=VALUE", "Set a param; `runnel check` lists them",
                   [&request](Text text) {
                       const auto [name, value] = parse_assignment(text, "NAME=VALUE");
                       request.params[name] = value;
                   });
    add_value(command, "--preset", "NAME", "Start from one of the sketch's presets of params",
              [&request](Text text) { request.preset = text; });
    add_field_files(command, "--in", "Start a field from a file", request.inputs);
    add_value(command, "--seed", "N", "Seed of the random numbers; default 0",
              [&request](Text text) { request.seed = parse_seed(text); });
}

void add_sweep_option(CLI::App& command, SketchRequest& request) {
    add_repeatable(command, "--sweep", "NAME=A,B,...",
                   "Run an ensemble, with a member for each value of a param or of seed",
                   [&request](Text text) {
                       const auto [name, list] = parse_assignment(text, "NAME=A,B,...");
                       std::vector<std::string>& values =
                           request.sweep.emplace_back(name, std::vector<std::string>{}).second;
                       for (const std::string_view value : split(list, ','))
                           values.emplace_back(trim(value));
                   });
}

void add_check_options(CLI::App& command, CheckRequest& check) {
    add_sketch_options(command, check);
    add_sweep_option(command, check);
    command.add_flag("--debug", check.debug, debug_help);
    command.add_flag("--glsl", check.shows_glsl, "Print the generated shaders");
    command.add_flag("--plan", check.shows_plan, "Print what a step will do, kernel by kernel");
    add_value(command, "--profile", "NAME",
              "Plan for h100, radeon, intel-xe or minimum, with no device",
              [&check](Text text) { check.profile = text; });
    add_value(command, "--ranks", "N", "Plan for the first of so many MPI ranks, without running",
              [&check](Text text) {
                  check.ranks = parse_count(text, 1);
                  if (check.ranks > 1'000'000)
                      throw_input_error("a run has at most a million ranks");
              });
}

void add_tune_options(CLI::App& command, TuneRequest& tune) {
    add_sketch_options(command, tune);
    add_value(command, "--steps", "N", "Compare the variants' fields after so many steps",
              [&tune](Text text) { tune.steps = parse_count(text, 1); });
    add_value(command, "--seconds", "N", "Start no variant after this time; default 120",
              [&tune](Text text) { tune.seconds = parse_count(text, 1); });
    command.add_flag("--forget", tune.forgets, "Go back to the defaults");
}

void add_new_options(CLI::App& command, NewRequest& request) {
    add_value(command, "DIR", "", "A new or empty folder; default: my-NAME, after what is copied",
              [&request](Text text) { request.folder = text; });
    CLI::Option* from = add_value(
        command, "--from", "SKETCH",
        "Copy this sketch, or make a shader folder of this Shadertoy export or shader; default: "
        "a commented example",
        [&request](Text text) { request.from = text; });
    command
        .add_flag("--shader", request.shader, "Start a shader folder, with a file for each pass")
        ->excludes(from);
}

void add_long_run_options(CLI::App& command, RunRequest& run) {
    CLI::Option* video = add_value(command, "--video", "FILE.mp4",
                                   "Draw a frame every --every steps, through ffmpeg",
                                   [&run](Text text) { run.video_file = text; });
    add_value(command, "--fps", "N", "The video's frames a second; default 30, or a shader's own",
              [&run](Text text) { run.frames_per_second = parse_count(text, 1); })
        ->needs(video);
    CLI::Option* checkpoint =
        add_value(command, "--checkpoint", "FILE",
                  "Save the state at intervals, at the end, and on Ctrl-C or SIGTERM",
                  [&run](Text text) { run.checkpoint_file = text; });
    add_value(command, "--checkpoint-every", "N|Ns",
              "Steps between checkpoints, or seconds as in 90s; default 60s",
              [&run](Text text) {
                  if (!text.ends_with('s')) {
                      run.checkpoint_steps = parse_count(text, 1);
                      return;
                  }
                  run.checkpoint_seconds = parse_finite(text.substr(0, text.size() - 1));
                  if (*run.checkpoint_seconds < 0) throw_input_error("'{}' is below 0", text);
              })
        ->needs(checkpoint);
    add_value(command, "--resume", "FILE", "Go on from a checkpoint; --set applies on top",
              [&run](Text text) { run.resume_file = text; });
}

void add_run_options(CLI::App& command, RunRequest& run) {
    add_sketch_options(command, run);
    add_sweep_option(command, run);
    // A checkpoint knows its sketch.
    command.get_option("SKETCH")->required(false);
    add_value(command, "--steps", "N",
              format_text("Steps to run; default {}. With --until, the cap; default {}",
                          RunRequest::default_steps, RunRequest::default_cap),
              [&run](Text text) { run.steps = parse_count(text, 0); });
    add_field_files(command, "--out",
                    "Save a field after the last step, or as frames such as u_%05d.npy",
                    run.outputs);
    add_value(command, "--until", "CONDITION", "Stop when it holds, as in 'residual < 1e-6'",
              [&run](Text text) { run.until = text; });
    add_value(command, "--metrics", "FILE.csv", "Save the metrics over time as a table",
              [&run](Text text) { run.metrics_file = text; });
    add_value(command, "--every", "N",
              "Steps between frames, and looks for --until and --metrics; default 1",
              [&run](Text text) { run.every = parse_count(text, 1); });
    add_value(command, "--image", "FILE.png", "Draw the final state, or frames such as %05d.png",
              [&run](Text text) { run.image_file = text; });
    add_value(command, "--image-size", "WxH", "In pixels; default: to suit the sketch",
              [&run](Text text) { run.image_size = parse_image_size(text, largest_picture_side); });
    add_long_run_options(command, run);
    command.add_flag("--debug", run.debug, debug_help);
}

/// Collects the options as text, for `runnel-viewer` to apply.
void add_view_options(CLI::App& command, ViewerArguments& view) {
    command.add_option("SKETCH", view.sketch, sketch_help)->type_name("");
    for (const ViewOption& option : view_options()) {
        if (command.get_option_no_throw(option.name) != nullptr) continue;
        if (option.form.empty()) {
            command.add_flag_callback(
                option.name, [&view, &option] { view.options.push_back(option.name); },
                option.help);
        } else {
            (option.repeatable ? add_repeatable : add_value)(
                command, option.name, option.form, option.help,
                [&view, &option](Text text) { view.options.push_back(option.name + "=" + text); });
        }
    }
}

void add_dtype(CLI::App& command, std::optional<DType>& dtype) {
    add_value(
        command, "--dtype", "TYPE",
        "Convert the inputs: bool, [u]int8 to [u]int64, float32, float64, complex64 or complex128",
        [&dtype](Text text) { dtype = parse_dtype(text); });
}

void add_op_option(CLI::App& command, const OptionSpec& option, OptionValues& values) {
    const bool has_short_form = option.name.size() == 1 && !listed("h o", option.name);
    const std::string name = (has_short_form ? "-" + option.name + ",--" : "--") + option.name;
    const OptionForm form = option.form();
    if (form == OptionForm::flag) {
        command.add_flag_callback(
            name, [&values, &option] { values[option.name] = true; }, option.doc);
        if (option.default_value == OptionValue(0.0)) return;
        command.add_flag_callback(
            "--no-" + option.name, [&values, &option] { values[option.name] = false; },
            format_text("Turn off --{}, which is on by default", option.name));
        return;
    }
    const std::string help =
        form == OptionForm::numbers
            ? option.doc
            : option.doc + "; default " + format_option(option, option.default_value);
    add_value(command, name,
              form == OptionForm::numbers ? "N"
              : form == OptionForm::text  ? "TEXT"
                                          : "X",
              help, [&values, &option](Text text) {
                  values[option.name] = parse_option(option, text, Wording::op);
              });
}

void add_op_options(const Op& op, CLI::App& command, OpRequest& request) {
    request.name = op.name;
    for (const OpInput& input : op.inputs) {
        add_value(command, input.name, "FILE", input.help, [&request](Text text) {
            request.inputs.push_back(text);
        })->required(input.required);
    }
    const bool several = op.outputs.size() > 1;
    add_value(
        command, "-o,--out", several ? "[RESULT=]FILE" : "FILE",
        several ? format_text("Save a result: {}; default: the first", fmt::join(op.outputs, ", "))
                : "Save the result; a scalar is printed anyway",
        [&request](Text text) { request.outputs.push_back(text); })
        ->take_all();
    if (!op.inputs.empty()) add_dtype(command, request.dtype);
    for (const OptionSpec& option : op.options) add_op_option(command, option, request.options);
}

void add_own_op_options(const Op& op, CLI::App& command, OpRequest& request) {
    add_op_options(op, command, request);
    command.add_flag("--debug", request.debug, debug_help);
}

void add_eval_options(CLI::App& command, EvalRequest& request) {
    // This takes away the blank that `shield_expression` may have added.
    add_value(
        command, "EXPR", "", "As in NumPy: 'where(a > 0, a * b, sin(c))'",
        [&request](Text text) { request.expression = text.substr(text.starts_with(" -") ? 1 : 0); })
        ->required();
    add_repeatable(command, "ARRAY", "NAME=FILE", "An array that it names",
                   [&request](Text text) {
                       const auto [name, file] = parse_assignment(text, "NAME=FILE");
                       if (!request.inputs.emplace(name, file).second)
                           throw_input_error("'{}' is given twice", name);
                   })
        ->expected(0, -1)
        ->allow_extra_args();
    add_value(command, "-o,--out", "FILE", "Save the result; a scalar is printed anyway",
              [&request](Text text) { request.output = text; });
    add_dtype(command, request.dtype);
}

void add_bench_options(CLI::App& command, BenchRequest& bench) {
    command.add_option("NAME", bench.names, "From `runnel list`; default: all")->type_name("");
    add_value(command, "--size", "N", "The side of the matrix or grid, or the number of items",
              [&bench](Text text) { bench.size = parse_count(text, 1); });
}

void add_selftest_options(CLI::App& command, SelftestRequest& request) {
    command.add_option("CHECK", request.names, "From its report; default: all")->type_name("");
    add_value(command, "--seconds", "N",
              format_text("Stop after this time; default {}", request.seconds),
              [&request](Text text) { request.seconds = parse_count(text, 1); });
}

/// Whether a word that starts with '-' stands for an option of `eval`, and not for an expression.
bool is_eval_option(Text word, const std::vector<std::string>& words) {
    if (word.starts_with("--"))
        return word.size() == 2 || std::isalpha(static_cast<unsigned char>(word[2])) != 0;
    if (word == "-h")
        return std::ranges::none_of(words, [](Text other) { return other.starts_with("h="); });
    // "-oFILE.npy" has an extension, and "-omega * 2.5" has none.
    const size_t dot = word.rfind('.');
    return word.starts_with("-o") && dot != std::string::npos &&
           lower_case(word.substr(dot + 1, 3)).find_first_not_of("abcdefghijklmnopqrstuvwxyz") ==
               std::string::npos;
}

/// CLI11 takes "-log(x)" for an option, so a blank goes before the expression of `eval`.
void shield_expression(std::vector<std::string>& words) {
    bool is_after_eval = false;
    for (size_t index = 0; index < words.size(); ++index) {
        std::string& word = words[index];
        if (listed("-o --out --dtype --backend --device", word)) {
            ++index;
        } else if (!word.starts_with('-')) {
            if (word != "eval" || is_after_eval) return;
            is_after_eval = true;
        } else if (is_after_eval && !is_eval_option(word, words)) {
            word.insert(0, " ");
            return;
        }
    }
}

/// The word after `op`, if it names a user's folder.
std::string* find_op_folder(std::vector<std::string>& words) {
    bool is_after_op = false;
    for (size_t index = 0; index < words.size(); ++index) {
        std::string& word = words[index];
        if (listed("--backend --device", word)) {
            ++index;
        } else if (!word.starts_with('-')) {
            if (is_after_op) return names_op_folder(word) ? &word : nullptr;
            if (word != "op") return nullptr;
            is_after_op = true;
        }
    }
    return nullptr;
}

/// The typed subcommand, or null. `parent` keeps unknown words, so that this can suggest a name.
const CLI::App* chosen_subcommand(CLI::App& parent, std::string_view what) {
    const std::vector<std::string> extras = parent.remaining();
    if (!extras.empty()) {
        if (extras.front().starts_with('-')) {
            throw_input_error("{} is not expected before the {}; see --help", extras.front(), what);
        }
        std::vector<std::string> names;
        for (const CLI::App* known : parent.get_subcommands({})) names.push_back(known->get_name());
        throw InputError(unknown(what, extras.front(), names));
    }
    return parent.get_subcommands().empty() ? nullptr : parent.get_subcommands().front();
}

/// All that was typed but for `--device`, which may differ between ranks, in a fixed order.
void list_options(const CLI::App& command, std::map<std::string, CLI::results_t>& typed) {
    for (const CLI::Option* option : command.get_options()) {
        if (option->count() > 0 && option->get_name() != "--device")
            typed[option->get_name()] = option->results();
    }
    for (const CLI::App* part : command.get_subcommands()) {
        typed[""].push_back(part->get_name());
        list_options(*part, typed);
    }
}

void require_same_options(Communicator& ranks, const CLI::App& app) {
    std::map<std::string, CLI::results_t> typed;
    list_options(app, typed);
    std::string text;
    for (const auto& [name, values] : typed)
        text += format_text("{}\n{}\n", name, fmt::join(values, "\t"));
    require_same(ranks, "command lines, apart from --device", text);
}

/// The commands of the program, and what to run for each once the command line is parsed.
struct Commands {
    SharedOptions shared;
    std::map<const CLI::App*, std::function<void()>> actions;

    CLI::App* add(CLI::App& parent, Text name, Text help, std::function<void()> action = {}) {
        CLI::App* command = parent.add_subcommand(name, help);
        add_shared_options(*command, shared);
        actions[command] = std::move(action);
        return command;
    }

    template <typename Request>
    CLI::App* add(CLI::App& parent, Text name, Text help,
                  const std::type_identity_t<std::function<void(CLI::App&, Request&)>>& add_options,
                  void (*run)(const Request&, const SharedOptions&)) {
        const auto request = std::make_shared<Request>();
        CLI::App* command =
            add(parent, name, help, [this, request, run] { run(*request, shared); });
        add_options(*command, *request);
        return command;
    }
};

}  // namespace

void dispatch(int argc, const char* const* argv, const std::shared_ptr<Communicator>& ranks) {
    std::vector<std::string> words(argv + 1, argv + argc);
    if (ranks && ranks->rank() > 0) silence_console();
    Commands commands{.shared = {.ranks = ranks}};
    CLI::App app("General-purpose computing on any GPU with OpenGL 4.3.", "runnel");
    app.require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.group("Commands");
    add_shared_options(app, commands.shared);
    const CLI::App* view = commands.add(app, "view", "Open the viewer, as does no command",
                                        add_view_options, view_command);
    commands.add(app, "run", "Run a sketch", add_run_options, run_command);
    CLI::App* op = commands.add(app, "op", "Apply an operation to array files");
    std::optional<Op> own_op;
    if (std::string* folder = find_op_folder(words)) {
        // A path may have characters that the name of a subcommand may not.
        own_op = load_op_folder(*folder);
        own_op->name = std::exchange(*folder, "DIR");
        commands.add(*op, "DIR", own_op->help,
                     std::bind_front(add_own_op_options, std::cref(*own_op)), op_command);
    }
    for (const Op& known : builtin_ops())
        commands.add(*op, known.name, known.help, std::bind_front(add_op_options, std::cref(known)),
                     op_command);
    op->footer(
        "In place of a name, the folder of a sketch that has an [op] table runs your own op.");
    commands.add(app, "eval", "Work out an expression of array files, in one kernel",
                 add_eval_options, eval_command);
    commands.add(app, "bench", "Check and time the kernels on this device", add_bench_options,
                 bench_command);
    commands.add(app, "check", "Compile a sketch, and describe it", add_check_options,
                 check_command);
    commands.add(app, "new", "Write a sketch to start from", add_new_options, new_command);
    commands.add(app, "tune", "Find and remember a sketch's fastest kernels", add_tune_options,
                 tune_command);
    commands.add(app, "list", "List the sketches, ops and benchmarks",
                 [&] { list_command(commands.shared); });
    commands.add(app, "devices", "List the devices and their limits",
                 [&] { devices_command(commands.shared); });
    commands.add(app, "selftest", "Check this device's results, and print a report",
                 add_selftest_options, selftest_command);
    app.footer("Try: runnel run gray-scott --steps 5000 --image pattern.png");
    // Set last, because commands inherit it.
    app.allow_extras();
    op->allow_extras();

    shield_expression(words);
    std::ranges::reverse(words);
    try {
        app.parse(words);
    } catch (const CLI::CallForVersion& version) {
        return print(format_text("{}\n", version.what()));
    } catch (const CLI::Success&) {
        return print(app.help());
    } catch (const CLI::ParseError& error) {
        throw_input_error("{}; see --help", error.what());
    }

    const CLI::App* command = chosen_subcommand(app, "command");
    if (ranks) {
        require_same_options(*ranks, app);
        if (!takes_part(*ranks, (command == nullptr ? view : command)->get_name())) return;
    }
    if (command == op) {
        command = chosen_subcommand(*op, "op");
        if (command == nullptr)
            throw_input_error("name an op: {}", fmt::join(names_of(builtin_ops()), ", "));
    }
    commands.actions.at(command == nullptr ? view : command)();
}

}  // namespace runnel::cli
