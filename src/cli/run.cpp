#include <nlohmann/json.hpp>

#include "cli/checkpoints.hpp"
#include "cli/commands.hpp"
#include "cli/metrics_log.hpp"
#include "cli/outputs.hpp"
#include "cli/run_files.hpp"
#include "cli/stepper.hpp"
#include "cli/stop_condition.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::cli {
namespace {

/// A Shadertoy shader is drawn at the picture's size, not scaled to it.
void size_toy(const RunRequest& request, const Sketch& sketch, RunOptions& options) {
    if (!sketch.is_toy || !request.image_size) return;
    options.params.emplace("width", std::to_string(request.image_size->width));
    options.params.emplace("height", std::to_string(request.image_size->height));
}

std::shared_ptr<const Checkpoint> checkpoint_to_resume(const RunRequest& request) {
    if (!request.resume_file) return nullptr;
    Checkpoint saved = load_checkpoint(*request.resume_file);
    saved.seed = request.seed.value_or(saved.seed);
    return std::make_shared<Checkpoint>(std::move(saved));
}

struct Stepping {
    int64_t steps = 0;
    double seconds = 0;
    bool was_interrupted = false;
};

Stepping take_steps(const RunRequest& request, SketchRun& simulation, PrintedLines& printed,
                    std::optional<StopCondition>& until, std::optional<MetricsLog>& log,
                    RunFiles& files) {
    const int64_t total =
        request.steps.value_or(until ? RunRequest::default_cap : RunRequest::default_steps);
    const bool looks = until || log || files.has_frames();
    const int64_t stride = looks ? request.every.value_or(1) : std::max<int64_t>(total, 1);
    Stepper stepper(simulation, total, printed);
    Checkpoints checkpoints(request, simulation, looks);
    if (request.checkpoint_file || request.video_file) catch_interrupts();
    const auto record = [&] {
        if (log) log->add_row(simulation);
        files.save_frames();
    };
    if (total > 0) record();
    bool reached = false;
    bool stops = false;
    // The first look at the condition follows some steps, because a metric of change starts at 0.
    while (!stops) {
        stepper.advance(std::min({stride - stepper.steps() % stride, total - stepper.steps(),
                                  checkpoints.steps_to_next()}));
        stops = stepper.steps() == total || interrupted();
        if (stops || stepper.steps() % stride == 0) {
            record();
            reached = until && until->holds(simulation);
            if (until) stepper.set_status(until->last_values());
        }
        stops |= reached;
        if (stops || checkpoints.is_due()) checkpoints.save();
    }
    const bool ended_early = !reached && stepper.steps() < total;
    if (until && !reached && !ended_early) {
        fail("'{}' is still false after {} steps ({}); --steps raises the cap", until->text(),
             total, until->last_values());
    }
    return {stepper.steps(), stepper.seconds(), ended_early};
}

Json report_of(const RunRequest& request, Backend backend, const Device& device,
               SketchRun& simulation, const Stepping& stepping) {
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
            {"device", device.name()},
            {"backend", name_of(backend)},
            {"steps", stepping.steps},
            {"step", simulation.step_index()},
            {"seconds", stepping.seconds},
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
    check_run_files(request, sketch);
    std::shared_ptr<const Checkpoint> resumed = checkpoint_to_resume(request);

    Device device({.choice = shared.device});
    RunOptions options = options_for(request, sketch, shared);
    size_toy(request, sketch, options);
    options.resume = std::move(resumed);
    PrintedLines printed(options.debug);
    SketchRun simulation(device, sketch, std::move(options));
    RunFiles results(request, device, simulation);
    note_if_software(device.engine().capabilities());
    print_notes(simulation);

    const Stepping stepping = take_steps(request, simulation, printed, until, log, results);
    simulation.require_stable();
    // Metrics can fail too, so they are taken before any file changes.
    const Json report = report_of(request, shared.backend_or_auto(), device, simulation, stepping);

    std::vector<PendingFile> files = results.stage_results(!stepping.was_interrupted);
    if (log) files.push_back(log->stage());
    commit_all(files);
    printed.flush();

    if (stepping.was_interrupted) {
        fail("interrupted at step {}{}", simulation.step_index(),
             request.checkpoint_file
                 ? "; --resume " + shell_path(*request.checkpoint_file) + " goes on from there"
                 : "");
    }
    if (shared.json) return print_json(report);
    print_summary(report);
}

}  // namespace runnel::cli
