#include <cstdlib>
#include <sstream>

#include "runnel/sketch/plan/step_plan.hpp"
#include "sketch/passes/random_sketch.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Results = std::map<std::string, HostArray>;

/// Counts what the plans of the random sketches had, so that a test cannot pass without it.
using Coverage = std::map<std::string, int>;

void note_forms(const StepPlan& plan, Coverage& coverage) {
    for (const FusedGroup& group : plan.step.groups) {
        const FusedKernel& kernel = group.kernels.front();
        if (group.round.parts.size() > 1 && group.depth() > 1)
            ++coverage[format_text("passes and steps in {}-D", group.bound.grid.rank)];
        if (!kernel.plan.taps.empty()) ++coverage["recordings"];
        if (group.bound.uses_arrays()) ++coverage["arrays"];
        if (std::ranges::any_of(group.bound.written, &FieldLayout::half)) ++coverage["halves"];
    }
    for (const PassPlan& pass : plan.step.passes) {
        const KernelPlan& kernel = pass.kernels.front();
        if (std::holds_alternative<VectorsForm>(kernel.form)) ++coverage["vectors"];
        if (std::holds_alternative<WideForm>(kernel.form)) ++coverage["tiles"];
        if (!kernel.overwrites.empty()) ++coverage["in place"];
        if (!pass.shared.empty()) ++coverage["swaps"];
    }
}

Results run_in_pieces(const RandomSketch& random, const RunOptions& options,
                      const std::vector<int>& pieces, Coverage& coverage) {
    const Sketch sketch = sketch_of(random.toml(), random.files());
    SketchRun simulation(device(), sketch, with_inputs(random.start(), options));
    note_forms(simulation.plan(), coverage);
    for (const int steps : pieces) simulation.step(steps);
    Results results;
    for (const FieldSpec& field : sketch.fields)
        results.emplace(field.name, simulation.read(field.name));
    return results;
}

void check_random_sketch(unsigned seed, Coverage& coverage) {
    const RandomSketch random(seed);
    std::string listing = random.toml();
    for (const auto& [name, code] : random.files()) listing += code;
    INFO("seed " << seed << "\n" << listing);
    constexpr int steps = 7;
    const RunOptions plain{.backend = Backend::compute, .tuning = {.slots = 0}};
    const Results first = run_in_pieces(random, plain, {steps}, coverage);
    for (const auto& [name, values] : random.expected(steps)) {
        INFO(name);
        CHECK(worst_error(first.at(name), values) < random.tolerance());
    }

    std::mt19937 engine(seed);
    const auto between = [&](int low, int high) {
        return low + static_cast<int>(engine() % (high - low + 1));
    };
    const RunOptions vectors{.backend = Backend::compute,
                             .tuning = {.band_rows = between(1, 5), .slots = 1 << between(0, 2)}};
    const RunOptions fused{.tuning = {.depth = between(2, 3),
                                      .unroll = between(0, 3) == 0 ? 2 : 1,
                                      .band_rows = between(2, 12),
                                      .lines = between(3, 4) * 4,
                                      .own_lines = between(1, 2),
                                      .slots = 1 << between(0, 2),
                                      .splits_edges = between(0, 3) == 0}};
    const RunOptions tiles{.backend = Backend::compute, .tuning = {.lines = 8, .slots = 0}};
    const int cut = between(1, steps - 1);
    for (const auto& [form, options] :
         {std::pair{"vectors", vectors}, {"tiles", tiles}, {"fused", fused}}) {
        const Results other = run_in_pieces(random, options, {cut, steps - cut}, coverage);
        for (const auto& [name, values] : other) {
            INFO(form << ", cut after " << cut << " steps: " << name << " is off by "
                      << worst_error(values, doubles_of(first.at(name))));
            CHECK(same_bits(values, first.at(name)));
        }
    }
}

}  // namespace

TEST_CASE("random sketches of several passes are right in every form, however the run is cut") {
    // RUNNEL_TEST_SEEDS="FIRST COUNT" tries others, as is worth doing after a change to a kernel.
    unsigned first = 0;
    unsigned count = 24;
    if (const char* seeds = std::getenv("RUNNEL_TEST_SEEDS"))
        std::istringstream(seeds) >> first >> count;
    Coverage coverage;
    for (unsigned seed = first; seed < first + count; ++seed) check_random_sketch(seed, coverage);
    for (const char* form : {"passes and steps in 2-D", "passes and steps in 3-D", "recordings",
                             "arrays", "halves", "vectors", "tiles", "in place", "swaps"}) {
        INFO(form);
        CHECK(coverage[form] > 0);
    }
}
