#include <numbers>

#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using std::numbers::pi;
using Cells = std::vector<double>;

SketchRun start(const std::string& name, RunOptions options) {
    return {device(), load_builtin_sketch(name), std::move(options)};
}

template <typename Function>
HostArray tabulate(const Shape& shape, Function function) {
    HostArray array(DType::float64, shape);
    for (int64_t at = 0; at < array.size(); ++at) {
        const int64_t line = at / shape.back();
        const int64_t height = shape[shape.size() - 2];
        const int64_t slice = line / height;
        array.values<double>()[at] = function(at % shape.back(), line % height, slice);
    }
    return array;
}

Cells scaled(const HostArray& array, double factor) {
    Cells values = doubles_of(array);
    for (double& value : values) value *= factor;
    return values;
}

/// On a torus of 11 rows and 13 columns.
double near(const Cells& cells, int at, int dx, int dy) {
    return cells[(at / 13 + dy + 11) % 11 * 13 + (at % 13 + dx + 13) % 13];
}

}  // namespace

TEST_CASE("every built-in sketch runs from its own start") {
    for (const std::string& name : builtin_sketch_names()) {
        INFO(name);
        SketchRun simulation = start(name, {});
        simulation.step(1);
        simulation.require_finite();
        for (const MetricSpec& metric : simulation.sketch().metrics) {
            CHECK(std::isfinite(simulation.metric(metric.name)));
        }
    }
}

TEST_CASE("heat damps a wave at the scheme's exact rate") {
    const HostArray wave = tabulate({20, 24}, [](double x, double y, double) {
        return std::sin(2 * pi * (x / 24 + 2 * y / 20));
    });
    const double gain = 1 - 0.2 * (4 - 2 * std::cos(2 * pi / 24) - 2 * std::cos(4 * pi / 20));
    for (const Backend backend : all_backends) {
        SketchRun heat = start("heat", with_inputs({{"u", wave}}, {.backend = backend}));
        heat.step(25);
        CHECK(worst_error(heat.read("u"), scaled(wave, std::pow(gain, 25))) < 1e-6);
    }
}

TEST_CASE("heat3d damps a wave between insulated walls") {
    const HostArray wave = tabulate({9, 7, 8}, [](double x, double, double z) {
        return std::cos(pi * (x + 0.5) / 8) * std::cos(pi * (z + 0.5) / 9);
    });
    const double gain = 1 - 0.15 * (4 - 2 * std::cos(pi / 8) - 2 * std::cos(pi / 9));
    SketchRun heat = start("heat3d", with_inputs({{"u", wave}}));
    heat.step(25);
    CHECK(worst_error(heat.read("u"), scaled(wave, std::pow(gain, 25))) < 1e-6);
}

TEST_CASE("gray-scott follows its equations") {
    const HostArray food =
        tabulate({11, 13}, [](double x, double y, double) { return 1 - x * y / 200; });
    const HostArray drop =
        tabulate({11, 13}, [](double x, double y, double) { return (x + 2 * y) / 90; });
    Cells u = doubles_of(food);
    Cells v = doubles_of(drop);
    const auto laplacian = [](const Cells& q, int at) {
        return near(q, at, 1, 0) + near(q, at, -1, 0) + near(q, at, 0, 1) + near(q, at, 0, -1) -
               4 * q[at];
    };
    for (int step = 0; step < 13; ++step) {
        const Cells old_u = u;
        const Cells old_v = v;
        for (int at = 0; at < 11 * 13; ++at) {
            const double reaction = old_u[at] * old_v[at] * old_v[at];
            u[at] += 0.2 * laplacian(old_u, at) - reaction + 0.0545 * (1 - old_u[at]);
            v[at] += 0.1 * laplacian(old_v, at) + reaction - (0.0545 + 0.062) * old_v[at];
        }
    }
    SketchRun simulation = start("gray-scott", with_inputs({{"u", food}, {"v", drop}}));
    simulation.step(13);
    CHECK(worst_error(simulation.read("u"), u) < 1e-6);
    CHECK(worst_error(simulation.read("v"), v) < 1e-6);
}

TEST_CASE("ising has Onsager's magnetisation, with the same spins on every back end") {
    const double onsager = std::pow(1 - std::pow(std::sinh(2 / 2.0), -4), 1 / 8.0);
    std::vector<double> means;
    for (const Backend backend : all_backends) {
        SketchRun ising = start(
            "ising",
            {.backend = backend,
             .params = {{"temperature", "2"}, {"start", "up"}, {"width", "64"}, {"height", "64"}}});
        ising.step(100);
        double& mean = means.emplace_back();
        for (int sample = 0; sample < 100; ++sample) {
            ising.step(8);
            mean += ising.metric("magnetisation") / 100;
        }
        // A sample's deviation is 0.014 here, so this is about four standard errors.
        CHECK(mean == Approx(onsager).margin(0.007));
        CHECK(mean == means.front());
    }
}

TEST_CASE("poisson converges to the exact solution of its difference equations") {
    const HostArray mode = tabulate({23, 31}, [](double x, double y, double) {
        return std::sin(2 * pi * (x + 1) / 32) * std::sin(pi * (y + 1) / 24);
    });
    const double eigenvalue = 32 * 32 * (4 - 2 * std::cos(2 * pi / 32) - 2 * std::cos(pi / 24));
    for (const Backend backend : all_backends) {
        SketchRun poisson = start("poisson", with_inputs({{"f", mode}}, {.backend = backend}));
        CHECK(poisson.metric("residual") == Approx(1));
        poisson.step(150);
        CHECK(poisson.metric("residual") < 1e-9);
        CHECK(worst_error(poisson.read("u"), scaled(mode, 1 / eigenvalue)) < 1e-9);
    }
}

TEST_CASE("life follows any birth and survival rule") {
    std::mt19937 engine(4);
    const HostArray soup = tabulate({11, 13}, [&](double, double, double) { return engine() % 2; });
    Cells cells = doubles_of(soup);
    for (int step = 0; step < 9; ++step) {
        const Cells old = cells;
        for (int at = 0; at < 11 * 13; ++at) {
            double count = -old[at];
            for (int other = 0; other < 9; ++other)
                count += near(old, at, other % 3 - 1, other / 3 - 1);
            const std::string_view counts = old[at] == 0 ? "3678" : "34678";
            cells[at] = counts.find(static_cast<char>('0' + count)) != std::string::npos ? 1 : 0;
        }
    }
    for (const Backend backend : all_backends) {
        SketchRun life =
            start("life", with_inputs({{"cells", soup}},
                                      {.backend = backend, .params = {{"rule", "b3678/s34678"}}}));
        life.step(9);
        CHECK(doubles_of(life.read("cells")) == cells);
    }
}

TEST_CASE("the R-pentomino has 116 cells at generation 1103", "[data]") {
    const Sketch sketch = load_builtin_sketch("life");
    for (const Backend backend : all_backends) {
        RunOptions options{.backend = backend};
        options.inputs.emplace("cells",
                               load_field(sketch, "cells", data_file("life/rpentomino.rle")));
        SketchRun life(device(), sketch, std::move(options));
        CHECK(life.metric("population") == 5);
        life.step(1103);
        CHECK(life.metric("population") == 116);
    }
}
