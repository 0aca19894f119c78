#include "sketch/sketches.hpp"
#include "support/numbers.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("every back end makes the same random draws, those of Philox") {
    REQUIRE(philox({}, {}) ==
            std::array<uint32_t, 4>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    constexpr uint32_t first_step_pass = 1024U << 20U;
    std::vector<double> expected(48);
    for (uint32_t cell = 0; cell < 48; ++cell) {
        for (uint32_t step = 0; step < 5; ++step) {
            const auto words = philox({cell, 0, step, first_step_pass}, {7, 1});
            expected[cell] += (words[0] >> 28U) + 16 * (words[1] >> 28U);
        }
    }
    const Sketch sketch = stencil_of(
        "void update() { next.u += floor(16.0 * random()); next.u += 16.0 * floor(16.0 * "
        "random()); }");
    for (const Backend backend : all_backends) {
        SketchRun simulation(
            device(), sketch,
            {.backend = backend, .seed = (1ULL << 32U) + 7, .tuning = {.depth = 2}});
        simulation.step(5);
        CHECK(doubles_of(simulation.read("u")) == expected);
    }
}

TEST_CASE("normal draws have the moments of a normal distribution") {
    const Sketch sketch = sketch_of(R"(
        fields.x = { type = "float", shape = [200000] }
        init = [{ map = "draw.glsl", writes = ["x"] }]
        metrics = { first = { mean = "x" }, second = { mean = "x * x" }, fourth = { mean = "x * x * x * x" } })",
                                    {{"draw.glsl", "void update() { next.x = random_normal(); }"}});
    SketchRun simulation(device(), sketch);
    // Five standard errors each.
    CHECK(simulation.metric("first") == Approx(0).margin(0.012));
    CHECK(simulation.metric("second") == Approx(1).margin(0.016));
    CHECK(simulation.metric("fourth") == Approx(3).margin(0.11));
}

TEST_CASE("every cell type moves through a stencil with its bits") {
    for (const char* name : {"int", "double", "vec2", "vec3", "vec4", "dvec2"}) {
        const CellType type = cell_type_named(name).value();
        for (const int64_t width : {7, 8}) {
            const Sketch sketch = sketch_of(
                format_text("fields.q = {{ type = '{}', shape = [5, {}], boundary = 'wrap' }}\n"
                            "step = [{{ stencil = 'p.glsl', radius = 1, writes = ['q'] }}]",
                            name, width),
                {{"p.glsl", "void update() { next.q = q(1, -1); }"}});
            const int64_t parts = type.components;
            HostArray start(type.dtype, parts > 1 ? Shape{5, width, parts} : Shape{5, width});
            std::vector<double> expected(start.size());
            const double step = is_integer(type.dtype)         ? -1
                                : type.dtype == DType::float64 ? 0.1
                                                               : 0.5;
            HostArray wide(DType::float64, start.shape());
            for (int64_t at = 0; at < start.size(); ++at) {
                const int64_t x = at / parts % width;
                const int64_t y = at / parts / width;
                wide.values<double>()[at] = step * static_cast<double>(at);
                expected[at] =
                    step * static_cast<double>(((y + 2) % 5 * width + (x + 3) % width) * parts +
                                               at % parts);
            }
            for (const Backend backend : all_backends) {
                INFO(name << " " << width << " " << name_of(backend));
                SketchRun simulation(
                    device(), sketch,
                    with_inputs({{"q", wide}}, {.backend = backend, .tuning = {.depth = 2}}));
                simulation.step(3);
                CHECK(doubles_of(simulation.read("q")) == expected);
            }
        }
    }
}

TEST_CASE("doubles in an array keep their bits, or the sketch is refused") {
    const Sketch sketch = sketch_of(R"(fields.q = { type = "double", shape = [9] }
        step = [{ map = "p.glsl", writes = ["q"] }])",
                                    {{"p.glsl", R"(void update() {
            double kept[9];
            for (int at = 0; at < 9; ++at) kept[at] = q * double(1 << at);
            next.q = kept[cell];
        })"}});
    const HostArray start = random_array<double>({9}, 5);
    std::vector<double> expected = doubles_of(start);
    for (int at = 0; at < 9; ++at) expected[at] *= 1 << at;
    try {
        SketchRun simulation(device(), sketch, with_inputs({{"q", start}}));
        simulation.step(1);
        CHECK(doubles_of(simulation.read("q")) == expected);
    } catch (const InputError& refusal) {
        CHECK(device().engine().capabilities().quirks.double_arrays_round);
        CHECK_THAT(refusal.what(), mentions("would round the doubles"));
    }
}

TEST_CASE("a pass can write more fields than one kernel binds") {
    const Sketch sketch = sketch_of(R"(
        fields.a = { type = "vec4", shape = [3] }
        fields.b = { type = "vec4", shape = [3] }
        fields.c = { type = "vec3", shape = [3] }
        fields.d = { type = "float", shape = [3] }
        fields.e = { type = "float", shape = [3] }
        step = [{ map = "p.glsl", writes = ["a", "b", "c", "d", "e"] }])",
                                    {{"p.glsl", R"(void update() {
        next.a = a + 1.0; next.b = b + a; next.c = c + b.xyz; next.d = d + c.z; next.e = e + d; })"}});
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend});
        simulation.step(7);
        // Pascal's triangle: 7 choose 2, and 7 choose 5.
        CHECK(doubles_of(simulation.read("b")) == std::vector<double>(12, 21));
        CHECK(doubles_of(simulation.read("e")) == std::vector<double>(3, 21));
    }
}

TEST_CASE("fields of any shape can be read by index and sampled") {
    const Sketch sketch = sketch_of(R"(
        fields.table = { type = "float", shape = [2, 2], boundary = { x = "wrap", y = 9 } }
        fields.u = { type = "vec4", shape = [4, 4] }
        step = [{ stencil = "p.glsl", radius = 1, writes = ["u"] }])",
                                    {{"p.glsl", R"(void update() {
        next.u = vec4(table.at(-3, 1), table.at(ivec2(0, 2)), table.sample(0.25, 0.5), table.size.x);
    })"}});
    for (const Backend backend : all_backends) {
        SketchRun simulation(
            device(), sketch,
            with_inputs({{"table", HostArray({2, 2}, std::vector<float>{1, 2, 3, 4})}},
                        {.backend = backend, .tuning = {.depth = 2}}));
        simulation.step(2);
        const std::vector<double> values = doubles_of(simulation.read("u"));
        CHECK(std::vector(values.end() - 4, values.end()) == std::vector<double>{4, 9, 2.25, 2});
    }
}

TEST_CASE("passes and groups repeat, and know their repeat index") {
    const Sketch sketch = sketch_of(
        R"(
        fields.trail = { type = "uint", shape = [4, 4] }
        [[step]]
        repeat = 2
        group = [{ stencil = "p.glsl", radius = 0, repeat = 3, writes = ["trail"] },
                 { map = "p.glsl", writes = ["trail"] }])",
        {{"p.glsl", "void update() { next.trail = 10u * trail + uint(repeat_index + 1); }"}});
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend, .tuning = {.depth = 2}});
        simulation.step(1);
        CHECK(doubles_of(simulation.read("trail")) == std::vector<double>(16, 12311232));
    }
}

TEST_CASE("an early return keeps the old value, and globals start afresh for each cell") {
    const Sketch sketch = stencil_of(R"(float calls = 0.0;
        void update() { calls += 1.0; if (cell.x > 0) return; next.u += calls; })");
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend, .tuning = {.depth = 2}});
        simulation.step(3);
        const std::vector<double> values = doubles_of(simulation.read("u"));
        for (size_t at = 0; at < values.size(); ++at) CHECK(values[at] == (at % 8 == 0 ? 3 : 0));
    }
}

TEST_CASE("variables without a value start at zero in each cell") {
    const Sketch sketch = stencil_of(R"(float calls;
        struct Pair { float a, b; };
        float add(float a, float b);
        void update() {
            float sum, half_sum = max(u, 1.0), more;
            vec2 both;
            for (int round; round < 3; ++round) { sum += 2.0; both += 1.0; }
            calls += 1.0;
            next.u = add(sum + more, both.y + calls);
        }
        float add(float a, float b) { Pair pair = Pair(a, b); return pair.a + pair.b; })");
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend});
        simulation.step(2);
        CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 10));
    }
}

TEST_CASE("the user's own names hide Runnel's only in their scope") {
    const Sketch sketch = stencil_of(R"(
        float twice(float u) { u *= 2.0; float pi = 1.0, total = 1.0; return u * pi * total; }
        float random(vec2 at) { return at.x; }
        void update() { next.u = twice(floor(pi)) + total + floor(random()) + random(vec2(1)); })",
                                     "[metrics]\ntotal = { max = 'u + 10.0' }");
    SketchRun simulation(device(), sketch);
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 17));
}

TEST_CASE("a field's name can be handed to functions and macros") {
    const Sketch sketch = stencil_of(R"(#define SIDES(f) (f(-1, 0) + f(1, 0))
        void update() {
            next.u = abs(u) + SIDES(u) + 1.0 + u
        #if 1
            ;
        #endif
        })");
    SketchRun simulation(device(), sketch);
    simulation.step(2);
    CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 5));
}

TEST_CASE("a read beyond the radius at run time is reported with its line") {
    const Sketch sketch = stencil_of(
        "void update() {\n  next.u = u(cell == ivec2(3, 2) && step_index == 3 ? 2 : 1, 0);\n}");
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend, .tuning = {.depth = 2}});
        simulation.step(2);
        simulation.finish();
        simulation.step(2);
        const std::string message = error_of<RunError>([&] { simulation.read("u"); });
        CHECK_THAT(message, mentions("pass.glsl:2") &&
                                mentions("at step 3, cell (3, 2) reads offset (2, 0)"));
    }
}

TEST_CASE("a long loop is finished or reported") {
    const Sketch sketch = stencil_of(R"(void update() {
        uint state = 1u;
        for (int pass = 0; pass < 70000 + step_index; ++pass) state = 3u * state + 1u;
        next.u = float(state >> 12);
    })");
    uint32_t state = 1;
    for (int pass = 0; pass < 70000; ++pass) state = 3 * state + 1;
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend});
        simulation.step(1);
        if (device().engine().capabilities().quirks.loop_cap) {
            CHECK_THAT(error_of<RunError>([&] { simulation.finish(); }), mentions("cut short"));
        } else {
            CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, state >> 12U));
        }
    }
}

TEST_CASE("where a driver would cut an endless loop short, it is reported") {
    if (!device().engine().capabilities().quirks.loop_cap) {
        WARN("Not run: this driver does not cut loops short, so the test would hang.");
        return;
    }
    for (const std::string loop :
         {"while (i < 3)", "if (cell.y == 2) while (true)", "for (;;)",
          "for (int j = 0; i < 3; ++j)", "for (uint j = 3u; j >= 0u; --j)"}) {
        const Sketch sketch =
            stencil_of("void update() { int i = 0; " + loop + " next.u += 1.0; }");
        for (const Backend backend : all_backends) {
            CHECK_THAT(error_of<RunError>([&] {
                           SketchRun simulation(device(), sketch, {.backend = backend});
                           simulation.step(1);
                           simulation.finish();
                       }),
                       mentions("cut short"));
        }
    }
}
