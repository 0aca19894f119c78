#include "bench/sketch_race.hpp"

#include "bench/timing.hpp"
#include "runnel/core/error.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::bench {
namespace {

void measure(Device& device, const SketchRace& race, Backend backend, Row& row) {
    RunOptions options = race.options;
    options.backend = backend;
    SketchRun simulation(device, race.sketch ? *race.sketch : load_builtin_sketch(race.benchmark),
                         std::move(options));
    row.error = race.check(simulation, row);
    row.rate = race.items_per_step / seconds_per_step(device, simulation, race.steps) /
               race.items_per_unit;
    if (race.ceiling) row.share_of_ceiling = row.rate / *race.ceiling;
}

}  // namespace

double seconds_per_step(const Device& device, SketchRun& simulation, int64_t steps) {
    simulation.prepare(steps);
    const Work run = [&] { simulation.step(steps); };
    return median_seconds(device, run, [&] { simulation.finish(); }) / static_cast<double>(steps);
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
