#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

constexpr double softening = 0.05;
constexpr double dt = 0.01;

/// Positions from -1 to 1, and masses that add up to about 1.
HostArray random_bodies(int64_t count) {
    HostArray bodies = random_array<float>({count, 4}, 11);
    for (int64_t body = 0; body < count; ++body) {
        float& mass = bodies.values<float>()[4 * body + 3];
        mass = (1.1F + mass) / static_cast<float>(count);
    }
    return bodies;
}

/// The acceleration of one body, and then its potential.
std::array<double, 4> gravity_on(const std::vector<double>& bodies, size_t body) {
    std::array<double, 4> result{};
    for (size_t other = 0; other < bodies.size() / 4; ++other) {
        if (other == body) continue;
        std::array<double, 3> apart{};
        double squared = softening * softening;
        for (size_t axis = 0; axis < 3; ++axis) {
            apart[axis] = bodies[4 * other + axis] - bodies[4 * body + axis];
            squared += apart[axis] * apart[axis];
        }
        const double potential = bodies[4 * other + 3] / std::sqrt(squared);
        for (size_t axis = 0; axis < 3; ++axis) result[axis] += potential * apart[axis] / squared;
        result[3] -= potential;
    }
    return result;
}

void leapfrog(std::vector<double>& bodies, std::vector<double>& velocities) {
    const auto kick = [&] {
        for (size_t at = 0; at < velocities.size(); at += 3) {
            const std::array<double, 4> pull = gravity_on(bodies, at / 3);
            for (size_t axis = 0; axis < 3; ++axis) velocities[at + axis] += dt / 2 * pull[axis];
        }
    };
    kick();
    for (size_t at = 0; at < velocities.size(); ++at)
        bodies[at / 3 * 4 + at % 3] += dt * velocities[at];
    kick();
}

double energy_of(const std::vector<double>& bodies, const std::vector<double>& velocities) {
    double energy = 0;
    for (size_t body = 0; body < bodies.size() / 4; ++body) {
        const double speed =
            std::hypot(velocities[3 * body], velocities[3 * body + 1], velocities[3 * body + 2]);
        energy += bodies[4 * body + 3] * (speed * speed + gravity_on(bodies, body)[3]) / 2;
    }
    return energy;
}

void check_nbody(int64_t count, const std::vector<RunOptions>& runs) {
    const HostArray start = random_bodies(count);
    const HostArray speeds = random_array<float>({count, 3}, 12);
    std::vector<double> bodies = doubles_of(start);
    std::vector<double> velocities = doubles_of(speeds);
    for (int step = 0; step < 3; ++step) leapfrog(bodies, velocities);
    for (const RunOptions& options : runs) {
        INFO(count << " bodies, " << name_of(options.backend));
        SketchRun simulation(device(), load_builtin_sketch("nbody"),
                             with_inputs({{"position", start}, {"velocity", speeds}}, options));
        simulation.step(3);
        CHECK(worst_error(simulation.read("position"), bodies) < 1e-6);
        CHECK(worst_error(simulation.read("velocity"), velocities) < 2e-6);
        CHECK(simulation.metric("energy") ==
              Approx(energy_of(bodies, velocities)).margin(1e-6).epsilon(0));
    }
}

}  // namespace

TEST_CASE("nbody follows a float64 leapfrog") {
    for (const int64_t count : {0, 1, 127, 129}) {
        check_nbody(count, {{.backend = Backend::fragment}, {.backend = Backend::compute}, {}});
    }
}

TEST_CASE("a tiled thread can hold several bodies") {
    const SketchTuning tuning{.pair_threads = 32, .pair_held = 4, .pair_unroll = 8};
    for (const int64_t count : {128, 383}) check_nbody(count, {{.tuning = tuning}});
}

TEST_CASE("teams of threads can share a body's sum") {
    const SketchTuning two{.pair_threads = 128, .pair_held = 2, .pair_unroll = 8, .pair_teams = 2};
    const SketchTuning sixteen{.pair_teams = 16};
    for (const int64_t count : {1, 33, 545})
        check_nbody(count, {{.tuning = two}, {.tuning = sixteen}});
}

TEST_CASE("pair() sees every other element once, with the same draws on every back end") {
    const Sketch sketch = sketch_of(R"(
        fields.sum = { type = "uint", shape = [4099] }
        fields.luck = { type = "uint", shape = [4099] }
        step = [{ pairs = "sum.glsl", writes = ["sum"] }, { pairs = "luck.glsl", writes = ["luck"] }])",
                                    {{"sum.glsl", R"(uint pair() { return uint(other_index + 1); }
                                         void update(uint total) { next.sum = total; })"},
                                     {"luck.glsl", R"(
                                         uint pair() { return other_index < 9 ? uint(random() * 1e3) : 0u; }
                                         void update(uint total) { next.luck = total; })"}});
    std::vector<double> expected(4099);
    for (size_t at = 0; at < expected.size(); ++at)
        expected[at] = 4099 * 2050 - static_cast<double>(at + 1);
    std::vector<std::vector<double>> draws;
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend});
        simulation.step(1);
        CHECK(doubles_of(simulation.read("sum")) == expected);
        draws.push_back(doubles_of(simulation.read("luck")));
        CHECK(draws.back() == draws.front());
    }
    CHECK(draws[0][100] != draws[0][101]);
}

TEST_CASE("pairs keep every bit of a double") {
    const Sketch sketch =
        sketch_of(R"(fields.q = { type = "double", shape = [300] }
        step = [{ pairs = "p.glsl", writes = ["q"] }])",
                  {{"p.glsl",
                    "double pair() { return other_index == 7 ? other.q + q : 0.0lf; }\n"
                    "void update(double total) { next.q = total; }"}});
    const HostArray start = random_array<double>({300}, 5);
    std::vector<double> expected = doubles_of(start);
    for (double& value : expected) value += start.values<double>()[7];
    expected[7] = 0;
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, with_inputs({{"q", start}}, {.backend = backend}));
        simulation.step(1);
        CHECK(doubles_of(simulation.read("q")) == expected);
    }
}

TEST_CASE("the figure-eight orbit closes after its period") {
    // Chenciner and Montgomery (2000), with Simo's numbers.
    constexpr double period = 6.32591398;
    const HostArray start({3, 4}, std::vector<float>{0.97000436F, -0.24308753F, 0, 1, -0.97000436F,
                                                     0.24308753F, 0, 1, 0, 0, 0, 1});
    const HostArray speeds(
        {3, 3}, std::vector<float>{0.466203685F, 0.43236573F, 0, 0.466203685F, 0.43236573F, 0,
                                   -0.93240737F, -0.86473146F, 0});
    for (const Backend backend : all_backends) {
        const RunOptions options{
            .backend = backend,
            .params = {{"softening", "0"}, {"dt", format_text("{}", period / 2000)}}};
        SketchRun simulation(device(), load_builtin_sketch("nbody"),
                             with_inputs({{"position", start}, {"velocity", speeds}}, options));
        simulation.step(2000);
        CHECK(worst_error(simulation.read("position"), doubles_of(start)) < 2e-4);
        CHECK(simulation.metric("energy") == Approx(-1.287141992).epsilon(1e-5));
    }
}

TEST_CASE("the published figure-eight table closes after its period", "[data]") {
    const Sketch sketch = load_builtin_sketch("nbody");
    RunOptions options{
        .params = {{"softening", "0"}, {"dt", format_text("{}", 6.32591398 / 2000)}}};
    for (const char* field : {"position", "velocity"}) {
        options.inputs.emplace(field,
                               load_field(sketch, field, data_file("nbody/figure_eight.csv")));
    }
    const std::vector<double> start = doubles_of(options.inputs.at("position").array);
    SketchRun simulation(device(), sketch, std::move(options));
    simulation.step(1000);
    CHECK(worst_error(simulation.read("position"), start) > 1);
    simulation.step(1000);
    CHECK(worst_error(simulation.read("position"), start) < 2e-4);
}

TEST_CASE("gravity is right with more bodies than llvmpipe's loops can count", "[slow]") {
    const HostArray start = random_bodies(70'000);
    const std::vector<double> bodies = doubles_of(start);
    for (const Backend backend : all_backends) {
        INFO(name_of(backend));
        SketchRun simulation(device(), load_builtin_sketch("nbody"),
                             with_inputs({{"position", start}}, {.backend = backend}));
        const std::vector<double> pulls = doubles_of(simulation.read("field_strength"));
        for (size_t body = 0; body < 70'000; body += 2333) {
            const std::array<double, 4> expected = gravity_on(bodies, body);
            for (size_t axis = 0; axis < 3; ++axis) {
                CHECK(pulls[3 * body + axis] == Approx(expected[axis]).margin(1e-5).epsilon(0));
            }
        }
    }
}
