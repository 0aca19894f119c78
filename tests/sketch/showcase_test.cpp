#include <cmath>

#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

using Cells = std::vector<double>;

TEST_CASE("lenia takes the step of a float64 convolution, at any radius") {
    const int h = 21;
    const int w = 26;
    HostArray start = random_array<float>({h, w}, 2);
    for (float& value : start.values<float>()) value = 0.15F + 0.15F * value;
    const Cells old = doubles_of(start);
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), load_builtin_sketch("lenia"),
                             with_inputs({{"life", start}}, {.backend = backend}));
        for (const double radius : {2.0, 7.5, 32.0}) {
            Cells expected;
            for (int at = 0; at < h * w; ++at) {
                double sum = 0;
                double weights = 0;
                for (int dy = -32; dy <= 32; ++dy) {
                    for (int dx = -32; dx <= 32; ++dx) {
                        const double r = std::hypot(dx, dy) / radius;
                        const double weight = r > 0 && r < 1 ? std::exp(4 - 1 / (r * (1 - r))) : 0;
                        sum +=
                            weight * old[(at / w + dy + 2 * h) % h * w + (at % w + dx + 2 * w) % w];
                        weights += weight;
                    }
                }
                const double growth =
                    2 * std::exp(-0.5 * std::pow((sum / weights - 0.15) / 0.017, 2)) - 1;
                expected.push_back(std::clamp(old[at] + 0.1 * growth, 0.0, 1.0));
            }
            const int compiled = device().engine().compiled_programs();
            simulation.set_param("radius", format_text("{}", radius));
            CHECK(device().engine().compiled_programs() == compiled);
            simulation.write("life", start);
            simulation.step(1);
            CHECK(worst_error(simulation.read("life"), expected) < 1e-5);
        }
    }
}

TEST_CASE("a physarum agent turns towards the scent, and marks where it lands") {
    HostArray trail(DType::float32, {16, 16});
    trail.values<float>()[12 * 16 + 12] = 9;
    const HostArray agent({1, 3}, std::vector<float>{8.5, 8.5, 0});
    for (const Backend backend : all_backends) {
        SketchRun simulation(
            device(), load_builtin_sketch("physarum"),
            with_inputs({{"trail", trail}, {"agent", agent}}, {.backend = backend}));
        simulation.step(1);
        CHECK(worst_error(simulation.read("agent"),
                          {8.5 + std::cos(0.4), 8.5 + std::sin(0.4), 0.4}) < 1e-5);
        Cells expected(256);
        for (const int offset : {-17, -16, -15, -1, 0, 1, 15, 16, 17}) {
            expected[12 * 16 + 12 + offset] += 0.9;
            expected[8 * 16 + 9 + offset] += 0.1;
        }
        CHECK(worst_error(simulation.read("trail"), expected) < 1e-6);
    }
}

TEST_CASE("physarum loses no deposit, and repeats bit for bit") {
    const RunOptions crowded{.params = {{"width", "31"}, {"height", "17"}, {"agents", "20001"}}};
    SketchRun first(device(), load_builtin_sketch("physarum"), crowded);
    SketchRun second(device(), load_builtin_sketch("physarum"), crowded);
    first.step(20);
    second.step(20);
    CHECK(first.metric("scent") == Approx(20001 * 9 * (1 - std::pow(0.9, 20))).epsilon(1e-5));
    CHECK(same_bits(first.read("trail"), second.read("trail")));
}
