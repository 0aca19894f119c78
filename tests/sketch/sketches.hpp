#pragma once

#include "runnel/core/format.hpp"
#include "runnel/sketch/load/manifest.hpp"
#include "runnel/sketch/run/sketch_run.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

namespace runnel::test {

using Files = std::map<std::string, std::string>;

/// A sketch from text. `toml` follows the format line, so its first line is line 2.
inline Sketch sketch_of(const std::string& toml, Files files = {}) {
    files["sketch.toml"] = "format = 1\n" + toml;
    return read_manifest("sketch.toml", [&](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    });
}

/// One float field `u` of 6x8 cells, and a stencil of radius 1 in pass.glsl.
inline Sketch stencil_of(const std::string& glsl, const std::string& more_toml = "") {
    return sketch_of(R"([fields.u]
type = "float"
shape = [6, 8]
[[step]]
stencil = "pass.glsl"
radius = 1
writes = ["u"]
)" + more_toml,
                     {{"pass.glsl", glsl}});
}

inline RunOptions with_inputs(const std::map<std::string, HostArray>& arrays,
                              RunOptions options = {}) {
    for (const auto& [name, array] : arrays) options.inputs.emplace(name, LoadedArray{array});
    return options;
}

inline RunOptions debugged(RunOptions options = {}) {
    options.debug = std::make_shared<DebugLog>();
    return options;
}

/// What one step of a new simulation throws, if only when it is waited for.
template <typename Expected = InputError>
std::string step_error(const Sketch& sketch, const RunOptions& options = {}) {
    return error_of<Expected>([&] {
        SketchRun simulation(device(), sketch, options);
        simulation.step(1);
        simulation.finish();
    });
}

inline std::vector<double> doubles_of(const HostArray& array) {
    const HostArray wide = convert(array, DType::float64);
    return {wide.values<double>().begin(), wide.values<double>().end()};
}

/// The largest difference; NaN if there is one.
inline double worst_error(const HostArray& actual, const std::vector<double>& expected) {
    const std::vector<double> values = doubles_of(actual);
    REQUIRE(values.size() == expected.size());
    double worst = 0;
    for (size_t index = 0; index < values.size(); ++index) {
        const double error = std::abs(values[index] - expected[index]);
        if (std::isnan(error)) return error;
        worst = std::max(worst, error);
    }
    return worst;
}

}  // namespace runnel::test
