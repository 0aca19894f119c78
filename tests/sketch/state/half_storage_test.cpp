#include "runnel/core/text.hpp"
#include "sketch/sketches.hpp"
#include "support/numbers.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

std::vector<double> as_halves(std::vector<double> values) {
    std::ranges::transform(values, values.begin(), nearest_half);
    return values;
}

std::string half_field(const std::string& type, const Shape& shape) {
    return format_text("fields.h = {{ type = '{}', shape = [{}], storage = 'half' }}\n", type,
                       fmt::join(shape, ", "));
}

}  // namespace

TEST_CASE("floats round to the nearest half, with ties to even") {
    // Every finite half, the tie above it, and the floats on both sides of that.
    std::vector<float> floats{1e-30F, 65519.996F, 65520.0F, -1e30F};
    for (int bits = 0; bits < 0x7c00; ++bits) {
        const int exponent = std::max(bits >> 10, 1) - 25;
        const auto digits = static_cast<float>(bits < 1024 ? bits : 1024 + bits % 1024);
        const float tie = std::ldexp(digits + 0.5F, exponent) * (bits % 3 == 0 ? -1.0F : 1.0F);
        floats.insert(floats.end(), {std::ldexp(digits, exponent), tie, std::nextafter(tie, 0.0F),
                                     std::nextafter(tie, 2 * tie)});
    }
    const Shape shape{std::ssize(floats) / 4, 4};
    const Sketch sketch =
        sketch_of(half_field("float", shape) +
                      format_text("fields.x = {{ type = 'float', shape = [{}, 4] }}\n", shape[0]) +
                      "step = [{ map = 'p.glsl', writes = ['h'] }]",
                  {{"p.glsl", "void update() { next.h = x; }"}});
    SketchRun simulation(device(), sketch, with_inputs({{"x", HostArray(shape, floats)}}));
    simulation.step(1);
    CHECK(doubles_of(simulation.read("h")) == as_halves({floats.begin(), floats.end()}));
    CHECK_THAT(error_of<RunError>([&] { simulation.require_finite(); }), mentions("65504"));
}

TEST_CASE("half fields of every type and parity work on every back end") {
    using Type = std::pair<std::string, int>;
    const auto [type, components] =
        GENERATE(Type{"float", 1}, Type{"vec2", 2}, Type{"vec3", 3}, Type{"float[3]", 3});
    const Shape shape = GENERATE(Shape{7}, Shape{3, 5}, Shape{3, 6});
    Shape whole = shape;
    if (components > 1) whole.push_back(components);
    const HostArray start = random_array<float>(whole, 5);
    std::vector<double> expected = as_halves(doubles_of(start));
    const auto row = static_cast<std::ptrdiff_t>(expected.size()) / shape[0];
    std::copy(expected.begin() + row, expected.end(), expected.begin());
    const Sketch sketch = sketch_of(
        half_field(type, shape) + "step = [{ stencil = 'p.glsl', radius = 1, writes = ['h'] }]",
        {{"p.glsl",
          format_text("void update() {{ next.h = h({}1); }}", shape.size() > 1 ? "0, " : "")}});
    for (const Backend backend : {Backend::compute, Backend::fragment}) {
        CAPTURE(type, shape, name_of(backend));
        SketchRun simulation(device(), sketch, with_inputs({{"h", start}}, {.backend = backend}));
        simulation.step(1);
        CHECK(doubles_of(simulation.read("h")) == expected);
    }
}

TEST_CASE("ops, pairs, raw passes and metrics see a half field's values") {
    const std::vector<float> start{1, 2, 3, 4, 2040};
    const auto [pass, expected] = GENERATE(table<std::string, std::vector<double>>(
        {{"op = 'cumsum', inputs = ['h']", {1, 3, 6, 10, 2050}},
         // Halves of this size are even.
         {"pairs = 'pairs.glsl'", {2048, 2048, 2047, 2046, 10}},
         {"compute = 'raw.comp'", {2040, 4, 3, 2, 1}}}));
    const Sketch sketch = sketch_of(
        half_field("float", {5}) + "metrics.total = { sum = 'h' }\nstep = [{ " + pass +
            ", writes = ['h'] }]",
        {{"pairs.glsl", "float pair() { return other.h; } void update(float t) { next.h = t; }"},
         {"raw.comp", "layout(local_size_x = 4) in; void main() { next.h = h.at(4 - cell); }"}});
    for (const Backend backend : all_backends) {
        if (!pass.starts_with("pairs") && backend == Backend::fragment) continue;
        CAPTURE(pass, name_of(backend));
        SketchRun simulation(device(), sketch,
                             with_inputs({{"h", HostArray({5}, start)}}, {.backend = backend}));
        CHECK(simulation.metric("total") == 2050);
        simulation.step(1);
        CHECK(doubles_of(simulation.read("h")) == expected);
    }
}

TEST_CASE("preparing a transform leaves a half field to the pass that writes it first") {
    const Sketch sketch = sketch_of(half_field("vec2", {4}) + R"(step = [
    { map = "p.glsl", writes = ["h"] }, { op = "fft", inputs = ["h"], writes = ["h"] }])",
                                    {{"p.glsl", "void update() { next.h = vec2(1.0, 0.0); }"}});
    SketchRun simulation(device(), sketch);
    simulation.prepare(1);
    simulation.step(1);
    CHECK(doubles_of(simulation.read("h")) == std::vector<double>{4, 0, 0, 0, 0, 0, 0, 0});
}

TEST_CASE("a param can switch the storage of a running sketch, and checkpoints keep every bit") {
    Sketch sketch = sketch_of(R"(params.kept = { default = "full", choices = ["half", "full"] }
fields.h = { type = "float", shape = [3, 5], storage = "kept" }
step = [{ map = "p.glsl", writes = ["h"] }])",
                              {{"p.glsl", "void update() { next.h = 0.5 * h; }"}});
    sketch.source = "halving";
    const HostArray start = random_array<float>({3, 5}, 1);
    SketchRun simulation(device(), sketch, with_inputs({{"h", start}}));
    CHECK(same_bits(simulation.read("h"), start));
    simulation.set_param("kept", "half");
    CHECK(doubles_of(simulation.read("h")) == as_halves(doubles_of(start)));
    simulation.step(15);
    SketchRun resumed(device(), sketch,
                      {.resume = std::make_shared<Checkpoint>(simulation.checkpoint())});
    for (SketchRun* each : {&simulation, &resumed}) each->step(2);
    CHECK(same_bits(resumed.read("h"), simulation.read("h")));
}

TEST_CASE("half storage refuses what it cannot hold, and leaves the field as it was") {
    SketchRun simulation(device(), sketch_of(half_field("float", {2})));
    simulation.write("h", HostArray({2}, std::vector{1.0F, 1e-9F}));
    for (const float value : {-7e4F, 1e-9F}) {
        CHECK_THAT(error_of([&] {
                       simulation.write("h", HostArray({2}, std::vector{0.0F, value}));
                   }),
                   mentions("'h'") && mentions("half storage"));
    }
    CHECK(doubles_of(simulation.read("h")) == std::vector{1.0, 0.0});
    CHECK_THAT(error_of([] { sketch_of(half_field("int", {2})); }), mentions("only floats"));
    CHECK_THAT(error_of([] { sketch_of(replace_all(half_field("float", {2}), "half", "halve")); }),
               mentions("'half'"));
    CHECK_THAT(error_of([] {
                   sketch_of(half_field("float", {2}) +
                                 "step = [{ map = 'p.glsl', over = 'h', scatters = ['h'] }]",
                             {{"p.glsl", ""}});
               }),
               mentions("cannot be scattered into"));
}

TEST_CASE("half fields with odd rows work through windows", "[slow]") {
    // A strict device's block holds 2^23 halves.
    Device strict({.strict = true});
    const Shape shape{2900, 2901};
    const HostArray start = random_array<float>(shape, 1);
    std::vector<double> expected = as_halves(doubles_of(start));
    std::rotate(expected.begin(), expected.begin() + 3 * shape[1], expected.end());
    const Sketch sketch =
        sketch_of(replace_all(half_field("float", shape), "storage", "boundary = 'wrap', storage") +
                      "step = [{ stencil = 'p.glsl', radius = 1, writes = ['h'] }]",
                  {{"p.glsl", "void update() { next.h = h(0, 1); }"}});
    SketchRun simulation(strict, sketch, with_inputs({{"h", start}}, {.tuning = {.depth = 2}}));
    simulation.step(3);
    CHECK((doubles_of(simulation.read("h")) == expected));
}
