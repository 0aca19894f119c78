#include "selftest/sketches.hpp"

#include "runnel/core/format.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel::selftest {
namespace {

const KernelPlan& main_kernel(const SketchRun& run) {
    const PhasePlan& step = run.plan().step;
    if (!step.groups.empty()) return step.groups.front().kernels.front().plan;
    const PassPlan& pass = step.passes.at(0);
    return pass.sums ? pass.sums->kernel : pass.kernels.at(0);
}

}  // namespace

SketchRun start_sketch(Device& device, const std::string& folder,
                       const std::map<std::string, HostArray>& fields, RunOptions options) {
    Sketch sketch = SketchFiles::embedded("selftest/" + folder).load();
    for (const auto& [name, values] : fields)
        options.inputs.emplace(name, as_input(sketch, name, values));
    SketchRun run(device, std::move(sketch), std::move(options));
    run.expect();
    return run;
}

int steps_per_launch(const SketchRun& run) {
    return main_kernel(run).depth();
}

std::string describe_step(const SketchRun& run) {
    const KernelPlan& kernel = main_kernel(run);
    if (const auto* fused = std::get_if<FusedForm>(&kernel.form)) {
        return format_text("fused, depth {}, {} lanes, {}", fused->depth, fused->lanes,
                           fused->shuffles ? "shuffles" : "shared memory");
    }
    if (const auto* vectors = std::get_if<VectorsForm>(&kernel.form))
        return format_text("vectors, {} slots", vectors->slots);
    if (const auto* wide = std::get_if<WideForm>(&kernel.form))
        return format_text("wide, {} lines", wide->lines);
    if (const auto* tiles = std::get_if<PairTilesForm>(&kernel.form))
        return format_text("pair tiles, {} threads, teams of {}", tiles->threads, tiles->teams);
    if (std::holds_alternative<NeighborSumsForm>(kernel.form)) return "neighbor sums";
    return kernel.frame ? "cells, fragment" : "cells";
}

}  // namespace runnel::selftest
