#include <numeric>

#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("metrics reduce expressions, neighbours and other metrics") {
    const Sketch sketch = sketch_of(R"toml(
        params.n = { default = 0 }
        fields.u = { type = "float", shape = ["n"], boundary = "wrap" }
        [metrics]
        total = { sum = "u" }
        average = { mean = "u" }
        least = { min = "u" }
        steepest = { max = "u(1) - u" }
        variance = { mean = "(u - average) * (u - average)" }
        deviation = { value = "sqrt(variance)" })toml");
    const HostArray values = random_array<float>({16385 + 256}, 5);
    const std::vector<double> u = doubles_of(values);
    const auto count = static_cast<double>(u.size());
    const double total = std::accumulate(u.begin(), u.end(), 0.0);
    double steepest = 0;
    double squares = 0;
    for (size_t at = 0; at < u.size(); ++at) {
        steepest = std::max(steepest, u[(at + 1) % u.size()] - u[at]);
        squares += std::pow(u[at] - total / count, 2);
    }
    for (const Backend backend : {Backend::fragment, Backend::compute}) {
        SketchRun simulation(device(), sketch, with_inputs({{"u", values}}, {.backend = backend}));
        CHECK(simulation.metric("total") == Approx(total).epsilon(1e-12));
        CHECK(simulation.metric("least") == std::ranges::min(u));
        CHECK(simulation.metric("steepest") == Approx(steepest).epsilon(1e-6));
        CHECK(simulation.metric("deviation") == Approx(std::sqrt(squares / count)).epsilon(1e-6));
    }
    SketchRun empty(device(), sketch);
    CHECK(empty.metric("total") == 0);
    CHECK(std::isnan(empty.metric("average")));
}

TEST_CASE("counts stay exact past 2^24", "[slow]") {
    SketchRun simulation(device(), sketch_of(R"(
        fields.u = { type = "float", shape = [16777259] }
        metrics.count = { sum = "u + 1.0" })"));
    CHECK(simulation.metric("count") == 16777259);
}

TEST_CASE("a pass can read a metric") {
    const Sketch sketch =
        stencil_of("void update() { next.u = total + 1.0; }", "[metrics]\ntotal = { sum = 'u' }");
    SketchRun simulation(device(), sketch);
    simulation.step(3);
    CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 48 * (48 + 1) + 1));
}

TEST_CASE("measure passes run when they are wanted, and start from zero") {
    const std::string toml = R"(
        fields.u = { type = "int", shape = [1] }
        fields.looks = { type = "int", shape = [1] }
        step = [{ map = "step.glsl", writes = ["u"] }]
        measure = [{ map = "look.glsl", writes = ["looks"] }]
        metrics.seen = { sum = "looks" })";
    Files files{{"step.glsl", "void update() { next.u += 1; }"},
                {"look.glsl", "void update() { next.looks += 100 + u; }"}};
    SketchRun simulation(device(), sketch_of(toml, files));
    CHECK(simulation.metric("seen") == 100);
    simulation.step(5);
    CHECK(simulation.metric("seen") == 105);
    CHECK(doubles_of(simulation.read("looks")) == std::vector<double>{105});

    files["step.glsl"] = "void update() { next.u += looks; }";
    CHECK_THAT(error_of([&] { SketchRun(device(), sketch_of(toml, files)); }),
               mentions("'looks', which a [[measure]] pass writes"));
}

TEST_CASE("NaN and infinity are found, and win a minimum") {
    const Sketch sketch =
        stencil_of("void update() { next.u = u; }", "[metrics]\nleast = { min = 'u' }");
    for (const Backend backend : {Backend::fragment, Backend::compute}) {
        SketchRun simulation(device(), sketch, {.backend = backend});
        simulation.require_finite();
        HostArray values(DType::float32, {6, 8});
        values.values<float>()[5] = std::numeric_limits<float>::infinity();
        values.values<float>()[47] = std::numeric_limits<float>::quiet_NaN();
        simulation.write("u", values);
        CHECK(std::isnan(simulation.metric("least")));
        CHECK_THAT(error_of<RunError>([&] { simulation.require_finite(); }),
                   mentions("2 of the 48 cells of 'u'"));
    }
}
