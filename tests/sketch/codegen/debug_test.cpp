#include "runnel/core/text.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Lines = std::vector<std::string>;

Lines printed_by(const Sketch& sketch, int64_t steps, Backend backend = Backend::automatic) {
    const RunOptions options = debugged({.backend = backend});
    SketchRun(device(), sketch, options).step(steps);
    return options.debug->lines;
}

std::string text_printed_by(const std::string& call) {
    const Sketch sketch =
        stencil_of("void update() { next.u = u; if (cell == ivec2(0)) " + call + "; }",
                   "[params]\ntenth = { default = 0.1, type = \"double\" }");
    const Lines lines = printed_by(sketch, 1);
    REQUIRE(lines.size() == 1);
    return lines[0].substr(lines[0].find("): ") + 3);
}

CheckFailure failure_of(SketchRun& simulation, int64_t steps) {
    try {
        simulation.step(steps);
    } catch (const CheckFailure& failure) {
        return failure;
    }
    FAIL("no check failed");
    return {"", "", {}};
}

}  // namespace

TEST_CASE("printf gives its file, line, step and cell, in the order of the cells") {
    const Sketch sketch = stencil_of(R"(#define SHOW(x) printf("shown %d", x)
        void update() {
            next.u = u + 1.0;
            if (cell.x == 7 && cell.y % 5 == 0) printf("u is %g",
                                                       u);
            if (cell == ivec2(2, 1)) { SHOW(1); SHOW(2); }
        })");
    for (const Backend backend : all_backends) {
        CHECK(printed_by(sketch, 2, backend) == Lines{"pass.glsl:4: step 0, cell (7, 0): u is 0",
                                                      "pass.glsl:6: step 0, cell (2, 1): shown 1",
                                                      "pass.glsl:6: step 0, cell (2, 1): shown 2",
                                                      "pass.glsl:4: step 0, cell (7, 5): u is 0",
                                                      "pass.glsl:4: step 1, cell (7, 0): u is 1",
                                                      "pass.glsl:6: step 1, cell (2, 1): shown 1",
                                                      "pass.glsl:6: step 1, cell (2, 1): shown 2",
                                                      "pass.glsl:4: step 1, cell (7, 5): u is 1"});
    }
}

TEST_CASE("printf formats every type as C does") {
    CHECK(
        text_printed_by(R"(printf("%5.2f|%-4d|%+e|%03u|%x|%%\n", 3.14159, -7, 1500.0, 5u, 255))") ==
        " 3.14|-7  |+1.500000e+03|005|ff|%");
    CHECK(text_printed_by(R"(printf("%.17g %d %d", tenth, 4294967295u, u == 0.0))") ==
          "0.10000000000000001 4294967295 1");
    CHECK(text_printed_by(
              R"(printf("%.1f %d %g", vec3(1, 2, 3), grid_size, dvec4(1, 2, 3, 1e100lf)))") ==
          "(1.0, 2.0, 3.0) (8, 6) (1, 2, 3, 1e+100)");
    // The wrong letter would print rubbish in C.
    CHECK(text_printed_by(R"(printf("%d %.1f", 2.5, 3))") == "2.5 3.0");
    CHECK(text_printed_by(R"(printf("a // b /* c, \"d\" " "∇u ) {"))") ==
          R"(a // b /* c, "d" ∇u ) {)");
}

TEST_CASE("printf and assert work through any macro") {
    const Sketch sketch = stencil_of(R"(#define ORIGIN if (cell == ivec2(0))
        #define LOG(format, x) printf(format, x)
        #ifdef NDEBUG
        #define assert(c)
        #endif
        void update() { next.u = u; ORIGIN LOG("%d", floor(1234567.5)); ORIGIN assert(u == 0.0); })");
    CHECK(printed_by(sketch, 1) == Lines{"pass.glsl:6: step 0, cell (0, 0): 1234567"});
}

TEST_CASE("each cell prints once in every kind of pass") {
    // Five cells leave padding in a texel, and three vec4s need two fragment kernels.
    const Sketch sketch = sketch_of(
        R"(
        fields.a = { type = "vec4", shape = [5] }
        fields.b = { type = "vec4", shape = [5] }
        fields.c = { type = "vec4", shape = [5] }
        fields.n = { type = "int", shape = [5] }
        init = [{ map = "wide.glsl", writes = ["a", "b", "c"] }]
        step = [{ pairs = "pairs.glsl", writes = ["n"] }])",
        {{"wide.glsl", R"(void update() { next.a = next.b = next.c = vec4(1); printf("init"); })"},
         {"pairs.glsl", R"(int pair() { printf("with %d", other_index); return 1; }
                           void update(int total) { next.n = total; printf("total %d", total); })"}});
    for (const Backend backend : all_backends) {
        const Lines lines = printed_by(sketch, 1, backend);
        REQUIRE(lines.size() == 5 + 5 * 4 + 5);
        CHECK(lines[4] == "wide.glsl:1: step 0, cell (4): init");
        CHECK(lines[10] == "pairs.glsl:1: step 0, cell (1): with 2");
        CHECK(lines[29] == "pairs.glsl:2: step 0, cell (4): total 4");
    }
}

TEST_CASE("output is bounded, and a flood of it hides no failure") {
    const Sketch sketch = sketch_of(R"(
        fields.u = { type = "float", shape = [101, 103] }
        step = [{ map = "p.glsl", writes = ["u"] }])",
                                    {{"p.glsl", R"(void update() {
        next.u = u; printf("%d", cell.x); assert(step_index < 2 || cell.y < 50 || cell.x < 7); })"}});
    for (const Backend backend : all_backends) {
        const RunOptions options = debugged({.backend = backend});
        SketchRun simulation(device(), sketch, options);
        CHECK(failure_of(simulation, 5).cell == std::array{7, 50, 0});
        CHECK(std::ssize(options.debug->lines) == max_printed_lines);
        CHECK(options.debug->dropped == int64_t{3} * 101 * 103 - max_printed_lines);
    }
}

TEST_CASE("a failed assert names its cell, and its step is undone") {
    const Sketch sketch = sketch_of(
        R"(
        params.limit = { default = 5.0 }
        fields.u = { type = "float", shape = [6, 8] }
        step = [{ map = "grow.glsl", writes = ["u"], repeat = 3 }, { map = "check.glsl", writes = ["u"] }])",
        {{"grow.glsl", "void update() { next.u = u + 1.0; }"}, {"check.glsl", R"(void update() {
        assert(u < limit || cell.x + cell.y < 9, "u is %g", u);
        next.u = u; })"}});
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, debugged({.backend = backend}));
        const CheckFailure failure = failure_of(simulation, 4);
        CHECK(std::string(failure.what())
                  .starts_with("check.glsl:2: error: at step 1, cell (7, 2), 'check' fails "
                               "assert(u < limit || cell.x + cell.y < 9): u is 6\n"));
        CHECK(failure.field == "u");
        CHECK(simulation.step_index() == 1);
        CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 3));
        simulation.set_param("limit", "100");
        simulation.step(3);
        CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 12));
    }
}

TEST_CASE("the first NaN or infinity is trapped in any type of field") {
    const std::string type = GENERATE("float", "double", "vec3");
    const Sketch sketch = sketch_of(format_text(R"(
        fields.fine = {{ type = "float", shape = [3, 4, 5] }}
        fields.u = {{ type = "{}", shape = [3, 4, 5] }}
        step = [{{ map = "p.glsl", writes = ["fine", "u"], name = "divide" }}])",
                                                type),
                                    {{"p.glsl", R"(void update() {
            next.fine = 1.0;
            next.u = u + 1.0 / float(step_index == 2 && cell.z > 0 && cell.x >= 3 ? 0 : 1);
        })"}});
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, debugged({.backend = backend}));
        const CheckFailure failure = failure_of(simulation, 9);
        CHECK_THAT(failure.what(),
                   mentions("p.glsl:3: error: at step 2, cell (3, 0, 1), 'divide' sets 'u' to " +
                            std::string(type == "vec3" ? "(inf, inf, inf); it was (2, 2, 2)"
                                                       : "inf; it was 2")));
        CHECK(failure.field == "u");
    }
}

TEST_CASE("an access outside a field fails, unless the sketch states a boundary there") {
    const auto reaching = [](const std::string& access) {
        return sketch_of(R"(
            fields.u = { type = "float", shape = [4] }
            fields.v = { type = "float", shape = [2, 3], boundary = { y = "clamp" } }
            fields.n = { type = "int", shape = [3] }
            step = [{ map = "p.glsl", writes = ["u"], scatters = ["n"] }])",
                         {{"p.glsl", "void update() {\nnext.u = float(" + access + "); }"}});
    };
    for (const Backend backend : all_backends) {
        const RunOptions options = debugged({.backend = backend});
        CHECK_THAT(step_error<CheckFailure>(reaching("v.at(cell, 0)"), options),
                   mentions("p.glsl:2: error: at step 0, cell (3), 'p' reaches 'v' at (3, 0), "
                            "outside its size of (3, 2)"));
        CHECK_THAT(step_error<CheckFailure>(reaching("v.sample(vec2(-1.5, cell))"), options),
                   mentions("cell (0), 'p' reaches 'v' at (-1.5, 0)"));
        CHECK_THAT(step_error<CheckFailure>(reaching("n.add(cell - 1, n.at(0))"), options),
                   mentions("cell (0), 'p' reaches 'n' at -1,"));
        CHECK_NOTHROW(SketchRun(device(), reaching("v.at(2, 9 * cell)"), options).step(1));
        CHECK_NOTHROW(SketchRun(device(), reaching("v.at(cell, 0)"), {.backend = backend}).step(1));
    }
}

TEST_CASE("debugging changes no result, and without it the calls leave no code") {
    const std::string rest = "next.u = u(1, -1) + random(); }";
    const Sketch plain = stencil_of("void update() { " + rest);
    const Sketch noisy = stencil_of(
        R"(void update() { printf("%f", random()); assert(random() < 2.0, "%f", u(0, 1)); )" +
        rest);
    for (const Backend backend : all_backends) {
        SketchRun reference(device(), plain, {.backend = backend});
        SketchRun debugging(device(), noisy, debugged({.backend = backend}));
        SketchRun silent(device(), noisy, {.backend = backend});
        for (SketchRun* simulation : {&reference, &debugging, &silent}) simulation->step(9);
        CHECK(same_bits(debugging.read("u"), reference.read("u")));
        CHECK(silent.passes().at(0).steps_per_pass == reference.passes().at(0).steps_per_pass);
        const auto squeezed = [](const SketchRun& simulation) {
            return replace_all(simulation.shaders().at(0).glsl, " ", "");
        };
        CHECK(replace_all(squeezed(silent), "update(){0;0;", "update(){") == squeezed(reference));
    }
}

TEST_CASE("a mistake in a call is refused at its line, also without debugging") {
    const auto error_in = [](const std::string& call, const RunOptions& options = {}) {
        std::string error =
            step_error(stencil_of("void update() { next.u = u;\n" + call + "; }"), options);
        CHECK(error.starts_with("pass.glsl:2: error: "));
        return error;
    };
    CHECK_THAT(error_in(R"(printf("%f %f", u))"), mentions("takes 2 values, but is given 1"));
    CHECK_THAT(error_in(R"(printf("%s", u))"), mentions("'%s' is not a format"));
    CHECK_THAT(error_in(R"(printf("%n", u))"), mentions("'%n' is not a format"));
    CHECK_THAT(error_in("printf(u)"), mentions("a format in quotes"));
    CHECK_THAT(error_in("assert()"), mentions("takes a condition"));
    CHECK_THAT(error_in(R"(float s = "text")"), mentions("no strings"));
    CHECK(error_in(R"(printf("%f", mat2(1)))", debugged()).find("rn_") == std::string::npos);
}

TEST_CASE("code that defines assert or printf keeps its own") {
    const Sketch sketch = stencil_of(R"(#define assert(x) if (!(x)) next.u += 1.0
        float printf(float x) { return 2.0 * x; }
        void update() { next.u = printf(3.0); assert(false); })");
    SketchRun simulation(device(), sketch, debugged());
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 7));
}
