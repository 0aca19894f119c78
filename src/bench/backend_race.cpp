#include "bench/backend_race.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/problem.hpp"
#include "bench/sketch_race.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel::bench {
namespace {

/// Enough steps for a fused stencil to show its speed.
constexpr int64_t stencil_steps = 24;

std::map<std::string, std::string> scaled_settings(const Sketch& sketch, const ParamValues& params,
                                                   double scale) {
    NameSet axes;
    for (const FieldSpec& field : sketch.fields) {
        for (const Formula& axis : field.shape)
            axes.insert(axis.names().begin(), axis.names().end());
    }
    std::map<std::string, std::string> settings;
    for (const ParamSpec& param : sketch.params) {
        if (param.derived) continue;
        double value = params.at(param.name);
        const bool follows = param.default_formula && value == default_of(param, params);
        if (follows && !axes.contains(param.name)) continue;
        // Sizes are rounded up to even numbers, which checkerboard updates need.
        if (scale != 1 && axes.contains(param.name)) value = 2 * std::ceil(value * scale / 2);
        settings[param.name] = format_option(param, value);
    }
    return settings;
}

/// Fills `references` if they are empty, and otherwise compares with them.
void measure(Device& device, SketchRun& simulation, std::map<std::string, HostArray>& references,
             Row& row) {
    double cells = 0;
    double pairs = 0;
    for (const PassReport& pass : simulation.passes()) {
        cells += pass.cells;
        pairs += pass.pairs;
    }
    const int64_t steps = pairs > 0 ? 1 : stencil_steps;
    simulation.step(steps);
    for (const std::string& field : fields_written_by(simulation.sketch().step)) {
        const HostArray values = convert(simulation.read(field), DType::float64);
        const HostArray& reference = references.try_emplace(field, values).first->second;
        Comparison comparison;
        for (int64_t at = 0; at < values.size(); ++at) {
            comparison.add(values.values<double>()[at], reference.values<double>()[at]);
        }
        row.error = std::max(row.error, comparison.error());
    }
    row.unit = pairs > 0 ? "Gpairs/s" : "Gcells/s";
    row.rate = (pairs > 0 ? pairs : cells) / seconds_per_step(device, simulation, steps) / 1e9;
}

}  // namespace

void race_sketch(Device& device, const Sketch& sketch, const ParamValues& params, Report report) {
    int64_t last_size = -1;
    for (const double scale : {0.25, 0.5, 1.0, 2.0}) {
        const auto settings = scaled_settings(sketch, params, scale);
        int64_t size = 0;
        try {
            const ParamValues chosen = parse_settings(sketch, settings);
            size = grid_of(sketch.fields.front(), resolve_params(sketch, chosen)).cells();
        } catch (const InputError&) {
            continue;  // The sketch does not allow this size.
        }
        if (std::exchange(last_size, size) == size) continue;
        std::map<std::string, HostArray> references;
        for (const Backend backend : {Backend::compute, Backend::fragment, Backend::automatic}) {
            Row row{
                .benchmark = sketch.title, .variant = std::string(name_of(backend)), .size = size};
            try {
                SketchRun simulation(device, sketch, {.backend = backend, .params = settings});
                simulation.expect();
                measure(device, simulation, references, row);
            } catch (const InputError& refusal) {
                row.skipped = refusal.what();
            }
            report(row);
        }
    }
}

}  // namespace runnel::bench
