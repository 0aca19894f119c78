#include "bench/sketch_race.hpp"

#include "bench/timing.hpp"
#include "runnel/core/error.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

void measure(Device& device, const SketchRace& race, Backend backend, Row& row) {
    RunOptions options = race.options;
    options.backend = backend;
    device.engine().pool().release();
    const int64_t memory_before = device.memory_in_use();
    SketchRun simulation(device, race.sketch ? *race.sketch : load_builtin_sketch(race.benchmark),
                         std::move(options));
    // The short check must run the kernels that are timed.
    simulation.expect();
    row.error = race.check(simulation, row);
    // The check's scratch memory must not count as the simulation's.
    device.engine().pool().release();
    row.rate = race.items_per_step / seconds_per_step(device, simulation, race.steps) /
               race.items_per_unit;
    if (race.ceiling) row.share_of_ceiling = row.rate / *race.ceiling;
    const auto memory = static_cast<double>(device.memory_in_use() - memory_before);
    if (race.is_grid) row.bytes_per_cell = memory / race.items_per_step;
}

}  // namespace

double seconds_per_step(const Device& device, SketchRun& simulation, int64_t steps) {
    simulation.prepare(steps);
    const Work run = [&] { simulation.step(steps); };
    return median_seconds(device, run, [&] { simulation.finish(); }) / static_cast<double>(steps);
}

std::function<void(const Row&)> as_step_time(int64_t cells, Report report) {
    return [cells, report](Row row) {
        if (row.skipped.empty()) row.rate = static_cast<double>(cells) / row.rate / 1e3;
        row.unit = "us/step";
        report(row);
    };
}

void race_backends(Device& device, const SketchRace& race, std::optional<Backend> chosen,
                   Report report) {
    for (const Backend backend : {Backend::fragment, Backend::compute, Backend::automatic}) {
        if (chosen && backend != *chosen) continue;
        Row row{.benchmark = race.benchmark,
                .variant = std::string(name_of(backend)),
                .size = race.size,
                .unit = race.unit};
        try {
            measure(device, race, backend, row);
        } catch (const InputError& refusal) {
            if (chosen || backend == Backend::automatic) throw;
            row.skipped = refusal.what();
        }
        report(row);
    }
}

}  // namespace runnel::bench
