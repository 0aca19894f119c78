#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/run/checkpoints.hpp"
#include "cli/run/run_files.hpp"
#include "cli/run/run_paths.hpp"
#include "cli/run/run_report.hpp"
#include "cli/run/stepper.hpp"
#include "cli/run/stop_condition.hpp"
#include "cli/run/sweep_batches.hpp"
#include "runnel/cluster/rank_devices.hpp"
#include "runnel/cluster/ranks.hpp"
#include "runnel/core/exit_status.hpp"
#include "runnel/core/interrupts.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/run/rank_agreement.hpp"

namespace runnel::cli {
namespace {

/// A sketch whose cells are pixels runs at the size of `--image-size`, instead of being scaled to
/// it.
void size_grid_to_image(const RunRequest& request, const Sketch& sketch, RunOptions& options) {
    if (!sketch.view.cells_are_pixels || !request.image_size) return;
    const std::vector<Formula>& shape = find_named(sketch.fields, sketch.view.field)->shape;
    options.params.emplace(shape.at(0).text(), std::to_string(request.image_size->height));
    options.params.emplace(shape.at(1).text(), std::to_string(request.image_size->width));
}

/// A new run that finds another run's checkpoint was probably meant to have `--resume`. That
/// checkpoint is moved aside together with its history, so that it can still be resumed.
void keep_earlier_run(const RunRequest& request, const CheckpointFiles& checkpoint_files,
                      const RunFiles& files) {
    const std::vector<std::filesystem::path> history = files.history_paths();
    if (!request.checkpoint_file || history.empty()) return;
    const std::optional<std::string> moved = checkpoint_files.make_room(*request.checkpoint_file);
    if (!moved) return;
    note(*moved);
    for (const std::filesystem::path& path : history) {
        if (has_contents(path)) note(move_aside(path, "belongs with that checkpoint"));
    }
}

/// How far `--until` is worked out ahead at a time. It is a multiple of the usual fusion depths.
constexpr int64_t max_steps_foreseen = 1000 * fused_batch;

/// A timed checkpoint follows each rank's own clock.
bool is_due_anywhere(const RunRequest& request, const Checkpoints& checkpoints,
                     Communicator* ranks) {
    if (ranks == nullptr || !request.checkpoint_file) return checkpoints.is_due();
    return any_rank(*ranks, checkpoints.is_due());
}

Stepping take_steps(const RunRequest& request, const Device& device, SketchRun& simulation,
                    PrintedLines& printed, std::optional<StopCondition>& until, RunFiles& files,
                    CheckpointFiles& checkpoint_files) {
    const int64_t total = request.max_steps();
    const bool has_samples = until || files.records();
    const int64_t stride = has_samples ? request.every.value_or(1) : INT64_MAX;
    // A sample is a step at which files are recorded and `--until` is tested. On a CPU, checking
    // stability costs about one step, so every sample does it. On a GPU the waits cost dozens of
    // steps, so it is done only if a metric is not finite, or the watch says that it is due.
    bool checks_each_sample = device.engine().capabilities().software;
    if (simulation.ranks() != nullptr)
        checks_each_sample = !any_rank(*simulation.ranks(), !checks_each_sample);
    StabilityWatch watch(simulation);
    Stepper stepper(simulation, total, printed);
    Checkpoints checkpoints(request, simulation, checkpoint_files, has_samples);
    if (total > 0) files.record(watch);
    bool reached = false;
    bool stops = false;
    int64_t next_sample = 0;
    // `--until` is first tested after some steps, because a metric of change starts at 0.
    while (!stops) {
        // Samples fall on the same steps however often a run is stopped and resumed. Those at
        // which nothing is recorded, and `--until` is known to be false, are left out.
        if (next_sample <= simulation.step_index()) {
            const int64_t ahead =
                until && !files.records()
                    ? until->steps_ahead(simulation,
                                         std::min(total - stepper.steps(), max_steps_foreseen))
                    : 1;
            next_sample =
                has_samples ? round_up(simulation.step_index() + ahead, stride) : INT64_MAX;
        }
        stepper.advance(std::min({next_sample - simulation.step_index(), total - stepper.steps(),
                                  checkpoints.steps_to_next()}));
        stops = stepper.steps() == total || stepper.was_interrupted();
        if (!stops) watch.check_if_due();
        if (!stops && simulation.balance_members()) simulation.expect(total - stepper.steps());
        if (has_samples && (stops || simulation.step_index() == next_sample)) {
            if (checks_each_sample) watch.check();
            files.record(watch);
            reached = until && until->holds(simulation);
            if (until) stepper.set_status(until->last_values());
        }
        stops |= reached;
        if (!stops && !is_due_anywhere(request, checkpoints, simulation.ranks())) continue;
        // After a power cut, the history must reach as far as the checkpoint does.
        files.sync();
        checkpoints.save();
    }
    return {stepper.steps(), stepper.seconds(), !reached && stepper.steps() < total, reached};
}

void finish_video(RunFiles& files) {
    allow_time_to_finish();
    files.save_video();
}

[[noreturn]] void throw_interrupted(const RunRequest& request, int64_t step) {
    if (!request.checkpoint_file) throw_run_error("interrupted at step {}", step);
    throw_run_error("interrupted at step {}; --resume {} goes on from there", step,
                    shell_path(FramePattern(*request.checkpoint_file).at(step)));
}

/// As in the viewer, a checkpoint may stand in place of the sketch, or make it needless.
RunRequest with_sketch_named(RunRequest request) {
    if (!request.resume_file && is_checkpoint(request.sketch))
        request.resume_file = std::exchange(request.sketch, {});
    if (!request.sketch.empty()) return request;
    if (!request.resume_file) throw_input_error("SKETCH is required, unless there is a --resume");
    request.sketch = sketch_of_checkpoint(*request.resume_file);
    return request;
}

}  // namespace

void run_command(const RunRequest& given, const SharedOptions& shared) {
    Communicator* const ranks = shared.ranks.get();
    const RunRequest request = with_sketch_named(given);
    SketchFiles source = SketchFiles::find(request.sketch);
    const Sketch sketch = source.load();
    if (ranks != nullptr) require_same_work(*ranks, request, sketch);
    std::optional<StopCondition> until;
    if (request.until) until.emplace(*request.until, sketch);
    Communicator* const file_ranks = splits_runs(ranks) ? ranks : nullptr;
    CheckpointFiles checkpoint_files(file_ranks);
    std::shared_ptr<const Checkpoint> resumed;
    // The history files are matched to the saved seed, even if `--seed` changes it.
    std::optional<Checkpoint> resumed_settings;
    if (request.resume_file) {
        Checkpoint saved = checkpoint_files.resume(*request.resume_file);
        resumed_settings = {saved.source, saved.title, saved.digest,
                            saved.step,   saved.seed,  saved.params};
        saved.seed = request.seed.value_or(saved.seed);
        resumed = std::make_shared<Checkpoint>(std::move(saved));
    }
    OutputClaims claims =
        check_run_paths(request, source, sketch, resumed ? resumed->step : 0, file_ranks);

    Device device(device_for_rank(ranks, {.choice = shared.device}));
    RunOptions options = options_for(request, sketch, shared, shared.ranks, std::move(resumed));
    size_grid_to_image(request, sketch, options);
    options.awaits_hand_out = has_untied_members(request);
    PrintedLines printed(options.debug);
    SketchRun simulation(device, sketch, std::move(options));
    std::optional<InterruptCatcher> catcher;
    RunFiles files(request, device, simulation, std::move(claims));
    if (request.checkpoint_file || files.records()) catcher.emplace(ranks != nullptr);
    const std::vector<std::string> first_notes = print_first_notes(device, simulation, ranks);
    if (resumed_settings) {
        files.resume_history(*resumed_settings);
    } else {
        on_first_rank(file_ranks, [&] { keep_earlier_run(request, checkpoint_files, files); });
    }

    Stepping stepping;
    Json report;
    try {
        stepping =
            simulation.awaits_hand_out()
                ? run_in_batches(request, device, simulation, printed)
                : take_steps(request, device, simulation, printed, until, files, checkpoint_files);
        simulation.require_stable();
        // Metrics can fail too, so they are taken before any result is saved.
        report = report_of(request, shared, device, simulation, stepping);
        if (!stepping.was_interrupted) files.save_results();
    } catch (...) {
        // The frames so far show how the run went wrong. If they fail too, both errors are printed.
        exit_status_of([&] { finish_video(files); });
        throw;
    }
    finish_video(files);
    catcher.reset();
    printed.flush();
    print_later_notes(first_notes, simulation, ranks);

    if (stepping.was_interrupted) throw_interrupted(request, simulation.step_index());
    if (until && !stepping.reached) {
        throw_run_error("'{}' is still false after {} steps ({}); --steps raises the cap",
                        until->text(), stepping.steps, until->last_values());
    }
    if (shared.json) return print_json(report);
    print_summary(report);
}

}  // namespace runnel::cli
