#include "cli/run/sweep_batches.hpp"

#include "cli/frame_pattern.hpp"
#include "cli/run/stepper.hpp"
#include "runnel/cluster/ranks.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/run/stability_watch.hpp"

namespace runnel::cli {

bool has_untied_members(const RunRequest& request) {
    const auto has_frames = [](const FieldFile& output) {
        return FramePattern(output.file).is_series();
    };
    return !request.until && !request.every && !request.metrics_file && !request.video_file &&
           !request.checkpoint_file && !FramePattern(request.image_file.value_or("")).is_series() &&
           std::ranges::none_of(request.outputs, has_frames);
}

Stepping run_in_batches(const RunRequest& request, Device& device, SketchRun& simulation,
                        PrintedLines& printed) {
    const int64_t steps = request.max_steps();
    const SharedCounter counter;
    double seconds = 0;
    const auto run = [&](SketchRun& batch, IndexRange members) {
        // A mistake in the view must not wait for the end of a long sweep.
        if (request.image_file && members.first == 0) prepare_view(device, batch);
        StabilityWatch watch(batch);
        Stepper stepper(batch, steps, printed);
        stepper.set_status(format_text("members {} to {} of {}", members.first, members.end() - 1,
                                       simulation.members()));
        while (stepper.steps() < steps) {
            stepper.advance(steps - stepper.steps());
            if (stepper.steps() < steps) watch.check_if_due();
            // Looking throws if another rank has failed.
            if (simulation.ranks()->rank() == 0) counter.next(0);
        }
        seconds += stepper.seconds();
    };
    simulation.hand_out([&](int64_t count) { return counter.next(count); }, run);
    return {steps, std::ranges::max(gather_values(*simulation.ranks(), seconds))};
}

}  // namespace runnel::cli
