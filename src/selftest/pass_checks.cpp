// The checks of passes other than stencils, and of metrics. Their sketches are in assets/selftest.

#include <array>
#include <cmath>
#include <numeric>

#include "selftest/answers.hpp"
#include "selftest/check.hpp"
#include "selftest/sketches.hpp"

namespace runnel::selftest {
namespace {

using Vector = std::array<double, 3>;

double squared_length(const Vector& vector) {
    return std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0);
}

Vector gravity_on(int64_t body, const Doubles& bodies) {
    Vector pull{};
    for (size_t other = 0; other < bodies.size(); other += 4) {
        Vector offset{};
        for (int axis = 0; axis < 3; ++axis)
            offset[axis] = bodies[other + axis] - bodies[4 * body + axis];
        const double square = squared_length(offset) + 0.0625;
        const double strength = bodies[other + 3] / (square * std::sqrt(square));
        for (int axis = 0; axis < 3; ++axis) pull[axis] += strength * offset[axis];
    }
    return pull;
}

/// The host sums for every `stride`th body, since for all of them it could take seconds.
Finding check_pairs(Device& device, int64_t count, int64_t stride) {
    const HostArray start = sample(DType::float32, {count, 4}, 1, 3);
    SketchRun run = start_sketch(device, "pairs", {{"body", start}});
    run.step(1);
    const Doubles pulls = doubles_of(run.read("pull"));
    const Doubles bodies = doubles_of(start);
    Doubles found;
    Doubles expected;
    for (int64_t body = count - 1; body >= 0; body -= stride) {
        const Vector pull = gravity_on(body, bodies);
        expected.insert(expected.end(), pull.begin(), pull.end());
        found.insert(found.end(), pulls.begin() + 3 * body, pulls.begin() + 3 * body + 3);
    }
    return {describe_step(run), relative_error(found, expected)};
}

/// From 32,768 bodies on, each thread of a GPU sums alone. A software renderer's always do.
Finding check_many_pairs(Device& device) {
    const bool is_software = device.engine().capabilities().software;
    return is_software ? check_pairs(device, 2053, 1) : check_pairs(device, 32771, 61);
}

Finding check_neighbors(Device& device) {
    constexpr int64_t count = 3001;
    constexpr double side = 9.5;
    const HostArray start = sample(DType::float32, {count, 3}, 0, side);
    SketchRun run = start_sketch(device, "neighbors", {{"position", start}});
    run.step(1);
    const Doubles positions = doubles_of(start);
    Doubles expected(positions.size());
    for (size_t own = 0; own < positions.size(); own += 3) {
        for (size_t other = 0; other < positions.size(); other += 3) {
            Vector offset{};
            for (int axis = 0; axis < 3; ++axis) {
                offset[axis] = positions[other + axis] - positions[own + axis];
                if (axis != 1 && std::abs(offset[axis]) > side / 2)
                    offset[axis] -= std::copysign(side, offset[axis]);
            }
            const double strength = std::max(0.0, 1 - squared_length(offset));
            for (int axis = 0; axis < 3; ++axis) expected[own + axis] += strength * offset[axis];
        }
    }
    return {describe_step(run), relative_error(doubles_of(run.read("pull")), expected)};
}

Finding check_scatter(Device& device) {
    constexpr int cells = 29 * 37;
    const HostArray places = sample(DType::int32, {100'003}, 0, cells);
    SketchRun run = start_sketch(device, "scatter", {{"place", places}});
    run.step(1);
    Doubles counts(cells);
    Doubles masses(cells);
    int source = 0;
    for (const int32_t place : places.values<int32_t>()) {
        counts[place] += 1;
        masses[place] += source++ % 7;
    }
    return {describe_step(run) + ", atomics", mismatches(doubles_of(run.read("count")), counts) +
                                                  mismatches(doubles_of(run.read("mass")), masses)};
}

Finding check_metrics(Device& device) {
    constexpr int64_t width = 1031;
    const HostArray start = sample(DType::float32, {1021, width}, 1, 2);
    SketchRun run = start_sketch(device, "metrics", {{"u", start}});
    const Doubles u = doubles_of(start);
    double rises = 0;
    for (int64_t at = 0; at < std::ssize(u); ++at)
        rises += u[at - at % width + (at + 1) % width] > u[at] ? 1 : 0;
    const auto error_of = [&](const std::string& metric, double expected) {
        return relative_error(Doubles{run.metric(metric)}, Doubles{expected});
    };
    return {"reduce", std::max({error_of("total", std::accumulate(u.begin(), u.end(), 0.0)),
                                error_of("top", std::ranges::max(u)), error_of("rises", rises)})};
}

Finding check_functions(Device& device) {
    const HostArray start = sample(DType::float32, {4099}, 0.001, 80);
    SketchRun run = start_sketch(device, "functions", {{"x", start}});
    run.step(1);
    const Doubles found = doubles_of(run.read("y"));
    double error = 0;
    size_t at = 0;
    for (const double x : doubles_of(start)) {
        for (const double y : {std::exp(x), std::log(x), std::sin(x), std::pow(x, -2.5)})
            error = std::max(error, relative_error(Doubles{found.at(at++)}, Doubles{y}));
    }
    return {describe_step(run), error};
}

}  // namespace

Checks pass_checks() {
    return {
        {"pairs", Measure::relative, 1e-4,
         [](Device& device) { return check_pairs(device, 1009, 1); }},
        {"pairs-large", Measure::relative, 1e-4, check_many_pairs},
        {"neighbors", Measure::relative, 1e-4, check_neighbors},
        {"scatter", Measure::mismatches, 0, check_scatter},
        {"metrics", Measure::relative, 1e-10, check_metrics},
        {"pass-functions", Measure::relative, 1e-6, check_functions},
    };
}

}  // namespace runnel::selftest
