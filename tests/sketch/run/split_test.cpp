#include <cstdlib>
#include <numeric>
#include <sstream>

#include "runnel/sketch/plan/splitting.hpp"
#include "runnel/sketch/plan/step_plan.hpp"
#include "sketch/passes/random_sketch.hpp"
#include "sketch/run/thread_ranks.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

struct SplitOutcome {
    std::map<std::string, HostArray> fields;
    std::vector<double> metrics;
    /// What the plan had, so that a test cannot pass without it.
    std::set<std::string> features;
};

void note_features(const KernelPlan& kernel, std::set<std::string>& features) {
    if (!kernel.seams.has_messages()) return;
    if (kernel.depth() > 1) features.insert("fused steps");
    if (!kernel.taps.empty()) features.insert("recordings");
    if (!kernel.streamed.empty()) features.insert("streaming");
    if (kernel.seams.received.size() > 2) features.insert("halos from several ranks");
    if (std::holds_alternative<VectorsForm>(kernel.form)) features.insert("vectors");
    for (const FieldLayout& field : kernel.inputs) {
        if (field.half) features.insert("halves");
        if (field.type.is_array) features.insert("arrays");
    }
}

SplitOutcome outcome_of(Device& on, const Sketch& sketch, const RunOptions& options, int cut) {
    constexpr int steps = 7;
    SketchRun run(on, sketch, options);
    run.step(cut);
    run.step(steps - cut);
    SplitOutcome outcome;
    for (const FieldSpec& field : sketch.fields)
        outcome.fields.emplace(field.name, run.read(field.name));
    for (const MetricSpec& metric : sketch.metrics)
        outcome.metrics.push_back(run.metric(metric.name));
    for (const FusedGroup& group : run.plan().step.groups)
        note_features(group.kernels.front().plan, outcome.features);
    for (const PassPlan& pass : run.plan().step.passes) {
        if (!pass.group) note_features(pass.kernels.front(), outcome.features);
    }
    return outcome;
}

void check_split_sketch(unsigned seed, std::set<std::string>& features) {
    const RandomSketch random(seed);
    const std::string value = random.fields[0].components > 1 ? "[1]" : "";
    const std::string below = random.shape.size() == 3 ? "0, 1, 1" : "1, -1";
    const std::string toml =
        random.toml() + format_text(
                            "[metrics]\ntotal = {{ sum = 'sin(float(f0{0}))' }}\n"
                            "step_up = {{ max = 'f0({1}){0} - f0{0}' }}\n",
                            value, below);
    const Sketch sketch = sketch_of(toml, random.files());
    std::mt19937 engine(seed);
    const auto between = [&](int low, int high) {
        return low + static_cast<int>(engine() % (high - low + 1));
    };
    RunOptions options = with_inputs(random.start(), {});
    const int kind = between(0, 3);
    if (kind == 0) options.tuning = {.depth = 0, .slots = 1 << between(1, 2)};
    if (kind >= 2) options.tuning = {.depth = between(2, 3), .band_rows = between(2, 12)};
    std::vector<double> shares(between(2, 5));
    for (double& share : shares) share = between(0, 1) * between(0, 20) + between(0, 1);
    shares[between(0, 1)] += 1;
    const int cut = between(0, 7);
    INFO(format_text("seed {}, shares {}, kind {}\n{}", seed, fmt::join(shares, " "), kind, toml));

    const SplitOutcome alone = outcome_of(device(), sketch, options, cut);
    std::vector<SplitOutcome> split(shares.size());
    REQUIRE_NOTHROW(on_ranks(static_cast<int>(shares.size()), [&](Device& own, const auto& ranks) {
        RunOptions mine = options;
        mine.ranks = ranks;
        mine.shares = shares;
        // Left to itself, this rank would fuse otherwise than the others, as an unlike device does.
        if (kind == 3 && ranks->rank() == 1) mine.tuning = {.depth = 1, .slots = 1};
        split[ranks->rank()] = outcome_of(own, sketch, mine, cut);
    }));
    for (const SplitOutcome& outcome : split) {
        features.insert(outcome.features.begin(), outcome.features.end());
        CHECK(outcome.metrics == alone.metrics);
        for (const auto& [name, values] : alone.fields) {
            INFO(name);
            CHECK(same_bits(outcome.fields.at(name), values));
        }
    }
}

}  // namespace

TEST_CASE("random sketches have the bits of one process, however ranks share them") {
    unsigned first = 0;
    unsigned count = 16;
    if (const char* seeds = std::getenv("RUNNEL_TEST_SEEDS"))
        std::istringstream(seeds) >> first >> count;
    std::set<std::string> features;
    for (unsigned seed = first; seed < first + count; ++seed) check_split_sketch(seed, features);
    for (const char* feature : {"fused steps", "halos from several ranks", "halves", "arrays"}) {
        INFO(feature);
        CHECK(features.contains(feature));
    }
}

TEST_CASE("shares follow the ranks' speeds, as far as their memory allows") {
    const auto check = [](const std::vector<RankAbility>& ranks,
                          const std::vector<double>& expected) {
        const std::vector<double> shares = balance_shares(ranks);
        for (size_t rank = 0; rank < ranks.size(); ++rank)
            CHECK(std::abs(shares[rank] - expected[rank]) < 1e-12);
    };
    check({{3, 1}, {1, 1}}, {0.75, 0.25});
    check({{6, 0.4}, {2, 1}, {1, 1}}, {0.4, 0.4, 0.2});
    // A CPU beside a GPU would only hold it back, unless the GPU lacks the memory.
    check({{200, 1}, {1, 1}}, {1, 0});
    check({{200, 0.7}, {1, 1}}, {0.7, 0.3});
    // Slow ranks count once there are enough of them.
    std::vector<RankAbility> crowd(26, {4, 1});
    crowd[0].speed = 100;
    std::vector<double> expected(26, 0.02);
    expected[0] = 0.5;
    check(crowd, expected);
}
