#include <nlohmann/json.hpp>

#include "bench/tuner.hpp"
#include "cli/console.hpp"
#include "cli/sketch_start.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::cli {
namespace {

Json json_of(const bench::Trial& trial) {
    const bool usable = trial.rejected.empty();
    return {{"variant", trial.variant.text()},
            {"seconds_per_step", usable ? Json(trial.seconds_per_step) : Json()},
            {"rejected", usable ? Json() : Json(trial.rejected)}};
}

void print_trial(const bench::Trial& trial) {
    print(format_text("  {:40} {}\n", trial.variant.text(),
                      trial.rejected.empty()
                          ? format_text("{:.4g} ms a step", 1000 * trial.seconds_per_step)
                          : "rejected: " + trial.rejected));
}

void print_result(const bench::TuneResult& result) {
    if (result.best.variant == Variant{}) {
        return print("Best: the defaults; no variant stayed 3% faster when timed beside them\n");
    }
    print(format_text("Best: {}, {:.2f} times as fast as the defaults\n",
                      result.best.variant.text(),
                      result.defaults.seconds_per_step / result.best.seconds_per_step));
}

void forget(const std::filesystem::path& file, const SharedOptions& shared) {
    const bool removed = std::filesystem::remove(file);
    if (shared.json) return print_json({{"forgotten", removed}});
    print(removed ? "Forgotten\n" : "Nothing was remembered for this sketch, device and size\n");
}

}  // namespace

void tune_command(const TuneRequest& request, const SharedOptions& shared) {
    const Sketch sketch = load_sketch(request.sketch);
    Device device({.choice = shared.device});
    RunOptions options = options_for(request, sketch, shared);
    options.recalls_tuning = false;
    const std::filesystem::path file =
        tuning_file(device, options.backend, sketch, SketchRun(device, sketch, options).params());
    if (file.empty())
        throw_input_error("there is nowhere to remember the result; set XDG_CACHE_HOME or HOME");
    if (request.forgets) return forget(file, shared);
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    check_writable(file);

    const std::string label = device.name();
    note_if_software(device.engine().capabilities());
    bench::TuneLimits limits{request.steps};
    if (request.seconds) limits.seconds = static_cast<double>(*request.seconds);
    Json trials = Json::array();
    const auto report = [&](const bench::Trial& trial) {
        if (!shared.json && trials.empty()) print(format_text("{} on {}\n", request.sketch, label));
        if (!shared.json) print_trial(trial);
        trials.push_back(json_of(trial));
    };
    const bench::TuneResult result = bench::tune(device, sketch, options, limits, report);
    remember_variant(file, result.best.variant);

    if (result.ran_out_of_time) note("some variants were not tried; --seconds allows more time");
    if (result.fields_are_uniform) {
        note(
            "every field is the same in all its cells, so the variants' agreement proves little; "
            "give the sketch an [[init]] pass or --in");
    }
    if (!shared.json) return print_result(result);
    print_json({{"sketch", request.sketch},
                {"device", label},
                {"backend", name_of(options.backend)},
                {"variants", trials},
                {"defaults", json_of(result.defaults)},
                {"best", json_of(result.best)},
                {"file", file.string()}});
}

}  // namespace runnel::cli
