#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/metrics_log.hpp"
#include "cli/outputs.hpp"
#include "cli/stepper.hpp"
#include "cli/stop_condition.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/named.hpp"

namespace runnel::cli {
namespace {

void check_output_paths(const RunRequest& request, const Sketch& sketch) {
    std::vector<std::filesystem::path> paths;
    for (const auto& [field, file] : request.outputs) {
        require_named(sketch.fields, field, "field");
        check_output(file);
        paths.emplace_back(file);
    }
    if (request.image_file) {
        check_picture_output(*request.image_file);
        paths.emplace_back(*request.image_file);
    }
    if (request.metrics_file) paths.emplace_back(*request.metrics_file);
    require_distinct(paths);
}

/// A Shadertoy shader is drawn at the picture's size, not scaled to it.
void size_toy(const RunRequest& request, const Sketch& sketch, SimulationOptions& options) {
    if (!sketch.is_toy || !request.image_size) return;
    options.params.emplace("width", std::to_string(request.image_size->width));
    options.params.emplace("height", std::to_string(request.image_size->height));
}

ViewSettings image_settings(const RunRequest& request, const Simulation& simulation) {
    ViewSettings settings = default_view_settings(simulation);
    if (request.image_size) {
        settings.width = request.image_size->width;
        settings.height = request.image_size->height;
    }
    return settings;
}

/// Returns the seconds spent stepping.
double take_steps(const RunRequest& request, Simulation& simulation, PrintedLines& printed,
                  std::optional<StopCondition>& until, std::optional<MetricsLog>& log) {
    const int64_t total =
        request.steps.value_or(until ? RunRequest::default_cap : RunRequest::default_steps);
    const int64_t stride = until || log ? request.every : total;
    Stepper stepper(simulation, total, printed);
    if (log && total > 0) log->add_row(simulation);
    // The first look at the condition follows some steps, because a metric of change starts at 0.
    do {
        stepper.advance(std::min(stride, total - simulation.step_index()));
        if (log) log->add_row(simulation);
        if (until && until->holds(simulation)) return stepper.seconds();
        if (until) stepper.set_status(until->last_values());
    } while (simulation.step_index() < total);
    if (until) {
        fail("'{}' is still false after {} steps ({}); --steps raises the cap", until->text(),
             total, until->last_values());
    }
    return stepper.seconds();
}

Json report_of(const RunRequest& request, Backend backend, const Device& device,
               Simulation& simulation, double seconds) {
    Json metrics = Json::object();
    for (const MetricSpec& metric : simulation.sketch().metrics) {
        metrics[metric.name] = simulation.metric(metric.name);
    }
    Json passes = Json::array();
    for (const PassReport& pass : simulation.passes()) {
        passes.push_back({{"name", pass.name},
                          {"backend", name_of(pass.backend)},
                          {"form", pass.form},
                          {"steps_per_pass", pass.steps_per_pass},
                          {"seconds", pass.seconds}});
    }
    const std::optional<Variant>& tuned = simulation.tuned();
    return {{"sketch", request.sketch},
            {"device", device_label(device.capabilities())},
            {"backend", name_of(backend)},
            {"steps", simulation.step_index()},
            {"seconds", seconds},
            {"metrics", metrics},
            {"passes", passes},
            {"tuned", tuned ? Json(tuned->text()) : Json()}};
}

void print_summary(const Json& report) {
    const int64_t steps = report["steps"];
    print(format_text("{}: {} step{} in {:.3f} s on {}\n", report["sketch"].get<std::string>(),
                      steps, steps == 1 ? "" : "s", report["seconds"].get<double>(),
                      report["device"].get<std::string>()));
    for (const auto& metric : report["metrics"].items()) {
        print(format_text("{} = {:.10g}\n", metric.key(), metric.value().get<double>()));
    }
}

}  // namespace

void run_command(const RunRequest& request, const SharedOptions& shared) {
    const Sketch sketch = load_sketch(request.sketch);
    std::optional<StopCondition> until;
    if (request.until) until.emplace(*request.until, sketch);
    std::optional<MetricsLog> log;
    if (request.metrics_file) log.emplace(*request.metrics_file, sketch);
    check_output_paths(request, sketch);

    Device device({.choice = shared.device});
    SimulationOptions options = options_for(request, sketch, shared);
    size_toy(request, sketch, options);
    PrintedLines printed(options.debug);
    Simulation simulation(device, sketch, std::move(options));
    for (const auto& [field, file] : request.outputs) {
        const DType dtype = require_named(sketch.fields, field, "field").type.dtype;
        check_output(file, dtype, simulation.shape_of(field));
    }
    std::optional<ViewSettings> view;
    if (request.image_file) view = image_settings(request, simulation);
    note_if_software(device.capabilities());
    print_notes(simulation);

    const double seconds = take_steps(request, simulation, printed, until, log);
    simulation.require_finite();
    // Metrics can fail too, so they are taken before any file changes.
    const Json report = report_of(request, shared.backend_or_auto(), device, simulation, seconds);

    std::vector<PendingFile> files;
    for (const auto& [field, file] : request.outputs) {
        files.push_back(stage_array(file, simulation.read(field),
                                    params_for_files(sketch, simulation.params())));
    }
    if (log) files.push_back(log->stage());
    if (view) {
        const Array pixels = draw_view(device, simulation, *view).pixels;
        files.push_back(stage_picture(*request.image_file, download(device, pixels)));
    }
    commit_all(files);
    printed.flush();

    if (shared.json) return print_json(report);
    print_summary(report);
}

}  // namespace runnel::cli
