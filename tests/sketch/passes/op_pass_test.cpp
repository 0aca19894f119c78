#include <numbers>

#include "runnel/ops/primitives/random.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

using Cells = std::vector<double>;

TEST_CASE("a sketch differentiates a wave through the FFT") {
    const Sketch sketch = sketch_of(
        R"(
        params.n = { default = 12 }
        fields.u = { type = "float", shape = ["n"] }
        fields.spectrum = { type = "vec2", shape = ["n / 2 + 1"] }
        fields.peak = { type = "double", shape = [1] }
        init = [{ map = "wave.glsl", writes = ["u"] }]
        measure = [{ op = "max", inputs = ["u"], writes = ["peak"] }]
        step = [
            { op = "rfft", inputs = ["u"], writes = ["spectrum"] },
            { map = "turn.glsl", writes = ["spectrum"] },
            { op = "irfft", inputs = ["spectrum"], writes = ["u"], options = { n = "n" } }])",
        {{"wave.glsl", "void update() { next.u = sin(4.0 * pi * float(cell) / 12.0); }"},
         {"turn.glsl",
          "void update() { next.spectrum = float(cell) * vec2(-spectrum.y, spectrum.x); }"}});
    SketchRun simulation(device(), sketch);
    simulation.step(1);
    Cells expected;
    for (int x = 0; x < 12; ++x) expected.push_back(2 * std::cos(4 * std::numbers::pi * x / 12));
    CHECK(worst_error(simulation.read("u"), expected) < 1e-4);
    CHECK(worst_error(simulation.read("peak"), {2}) < 1e-4);
    CHECK_THAT(step_error(sketch, {.backend = Backend::fragment}),
               mentions("sketch.toml:10: error: rfft: "));
}

TEST_CASE("random ops draw what random() draws") {
    const std::string fields = R"(fields.u = { type = "float", shape = [5, 7] }
                                  init = [{ map = "p.glsl", writes = ["u"] }]
                                  )";
    const Files code{{"p.glsl", "void update() { next.u = random(); }"}};
    for (const Backend backend : all_backends) {
        const RunOptions options{.backend = backend, .seed = 77};
        SketchRun drawing(
            device(),
            sketch_of(fields + R"(step = [{ map = "p.glsl", writes = ["u"], repeat = 2 }])", code),
            options);
        SketchRun by_op(
            device(),
            sketch_of(fields + R"(step = [{ op = "uniform", writes = ["u"], repeat = 2 }])", code),
            options);
        CHECK(same_bits(drawing.read("u"),
                        download(device(), random_uniform(device(), {5, 7}, {.seed = 77}))));
        drawing.step(3);
        by_op.step(3);
        CHECK(same_bits(drawing.read("u"), by_op.read("u")));
    }
}

TEST_CASE("an op pass has several results, and its mistakes have a line") {
    const auto with_pass = [](const std::string& pass) {
        return sketch_of(R"(fields.u = { type = "float", shape = [4] }
            fields.kept = { type = "float", shape = [4] }
            fields.count = { type = "int", shape = [1] }
            step = [{ )" +
                         pass + " }]");
    };
    SketchRun simulation(
        device(), with_pass(R"(op = "compress", inputs = ["u", "u"], writes = ["kept", "count"])"),
        with_inputs({{"u", HostArray({4}, std::vector<float>{0, 3, 0, 4})}}));
    simulation.step(1);
    CHECK(doubles_of(simulation.read("kept")) == Cells{3, 4, 0, 0});
    CHECK(doubles_of(simulation.read("count")) == Cells{2});

    CHECK_THAT(error_of([&] { with_pass(R"(op = "srot", writes = ["u"])"); }),
               mentions("did you mean 'sort'"));
    CHECK_THAT(
        error_of([&] { with_pass(R"(op = "sort", writes = ["u"], options = { axes = 0 })"); }),
        mentions("did you mean 'axis'"));
    CHECK_THAT(
        step_error(with_pass(R"(op = "sum", inputs = ["u"], writes = ["kept"])")),
        mentions("sketch.toml:5: error: sum gives a scalar of float32, which 'kept' cannot hold"));
    const HostArray huge({4}, std::vector<float>{1, 3e38F, 3e38F, 1});
    CHECK_THAT(
        step_error<CheckFailure>(with_pass(R"(op = "cumsum", inputs = ["u"], writes = ["kept"])"),
                                 debugged(with_inputs({{"u", huge}}))),
        mentions("cell (2), 'cumsum' sets 'kept' to NaN or infinity"));
}
