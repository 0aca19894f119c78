#include "runnel/sketch/run/rank_speeds.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/host_name.hpp"
#include "runnel/core/stopwatch.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr double probe_seconds = 0.1;
/// On less work than this, like devices would lose more by measuring than they could gain.
constexpr int64_t min_measured_cells = int64_t{1} << 18;
/// The probe's array is larger than the device's caches, unless a slab is not.
constexpr int64_t gpu_probe_bytes = int64_t{1} << 28;
constexpr int64_t software_probe_bytes = int64_t{1} << 22;
constexpr int64_t probe_group_bytes = int64_t{256} * 16;
constexpr double tokens_per_multiply_add = 8;
constexpr int64_t max_probe_turns = 256;
/// Timing is no more exact than this, so devices of one model within it count as equal.
constexpr double equal_part = 0.8;

/// The vectors that this rank's device works through in a second.
double time_probe(Communicator& ranks, Device& device, const SplitSurvey& survey) {
    Engine& engine = device.engine();
    const Cost& cell = survey.cell_cost;
    const double slab_bytes =
        static_cast<double>(survey.grids.front().cells()) * cell.bytes / 4 / ranks.size();
    const int64_t most =
        std::min(engine.window_bytes(),
                 engine.capabilities().software ? software_probe_bytes : gpu_probe_bytes);
    const int64_t groups = std::max<int64_t>(
        1, std::llround(std::min(slab_bytes, static_cast<double>(most))) / probe_group_bytes);
    const Array values = device.allocate(DType::uint32, {groups * probe_group_bytes / 4});
    fill_with_zeros(values);
    // A thread moves 32 bytes, and each turn is four multiply-adds.
    const double turns =
        32 * cell.operations / std::max(1.0, cell.bytes) / tokens_per_multiply_add / 4;
    const Kernel kernel = engine.kernel("sketch/run/speed_probe.comp",
                                        {{"REAL", survey.uses_doubles ? "double" : "float"}});
    const auto run = [&](int launches) {
        for (int launch = 0; launch < launches; ++launch) {
            kernel.dispatch_linear(
                groups, {{"values", writes(values).as_words()},
                         {"count", groups * probe_group_bytes / 16},
                         {"turns", std::min<int64_t>(std::llround(turns), max_probe_turns)}});
        }
        device.finish();
    };
    run(1);
    // The ranks wait for each other, so that those that share a device are timed together.
    any_rank(ranks, false);
    const Stopwatch stopwatch;
    const int batch = engine.capabilities().software ? 1 : 8;
    int64_t launches = 0;
    double taken = 0;
    for (; taken < probe_seconds; taken = stopwatch.seconds()) {
        run(batch);
        launches += batch;
    }
    return static_cast<double>(launches * groups) / taken;
}

/// Software renderers with the same text here have the same threads on the same cores. Any
/// difference between their timings is the scheduler's whim.
std::string cores_of_rank() {
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);
    const char* threads = std::getenv("LP_NUM_THREADS");
    return format_text("{} {} {} {}", host_name(), threads != nullptr ? threads : "",
                       getpriority(PRIO_PROCESS, 0),
                       stable_hash({reinterpret_cast<const char*>(&cores), sizeof cores}));
}

}  // namespace

std::vector<double> measure_speeds(Communicator& ranks, Device& device, const SplitSurvey& survey) {
    const gl::Capabilities& own = device.engine().capabilities();
    const std::vector<std::string> models = gather_texts(ranks, own.renderer);
    const std::vector<std::string> pools = gather_texts(
        ranks, own.renderer + (own.software ? cores_of_rank() : std::to_string(ranks.rank())));
    const auto all_alike = [&](const auto& texts) {
        return std::ranges::count(texts, texts[0]) == ranks.size();
    };
    std::vector<double> speeds(ranks.size(), 1);
    if (all_alike(pools) ||
        (all_alike(models) && survey.grids.front().cells() < min_measured_cells))
        return speeds;

    const std::vector<double> timed = gather_values(ranks, time_probe(ranks, device, survey));
    std::map<std::string, std::pair<double, int>> sums;
    for (size_t rank = 0; rank < timed.size(); ++rank) {
        sums[pools[rank]].first += timed[rank];
        ++sums[pools[rank]].second;
    }
    std::map<std::string, double> best;
    for (size_t rank = 0; rank < timed.size(); ++rank) {
        speeds[rank] = sums[pools[rank]].first / sums[pools[rank]].second;
        best[models[rank]] = std::max(best[models[rank]], speeds[rank]);
    }
    for (size_t rank = 0; rank < timed.size(); ++rank) {
        if (speeds[rank] >= equal_part * best[models[rank]]) speeds[rank] = best[models[rank]];
    }
    return speeds;
}

}  // namespace runnel
