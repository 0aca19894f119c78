// What random_sketch_test.cpp does not reach: groups that are less than a step, recordings of other
// kinds, names that clash, faults, and when a run starts to fuse.
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/plan/step_plan.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Forms = std::vector<std::string>;

const std::string two_fields = R"(
fields.u = { type = "float", shape = [9, 12], boundary = "mirror" }
fields.w = { type = "float", shape = [9, 12], boundary = "wrap" }
init = [{ map = "start.glsl", writes = ["u"] }]
)";

const Files slope_and_relax{
    {"start.glsl", "void update() { next.u = random(); }"},
    {"slope.glsl", "void update() { next.w = u(1, 0) - u(0, -1) + 0.01 * float(step_index); }"},
    {"relax.glsl", "void update() { next.u = 0.5 * u + 0.1 * w(-1, 1) + 0.1 * repeat_index; }"}};

const std::string slope = R"({ stencil = "slope.glsl", radius = 1, writes = ["w"] })";
const std::string relax = R"({ stencil = "relax.glsl", radius = 1, writes = ["u"] })";

Sketch stepping(const std::string& passes, const std::string& more = "", Files files = {}) {
    files.insert(slope_and_relax.begin(), slope_and_relax.end());
    return sketch_of(two_fields + "step = [" + passes + "]\n" + more, files);
}

/// Checks that fusing changes no bit of any field, and returns the passes' forms.
Forms forms_when_fused(const Sketch& sketch) {
    SketchRun plain(device(), sketch, {.backend = Backend::compute});
    SketchRun fused(device(), sketch, {.tuning = {.depth = 3}});
    for (const int steps : {4, 1, 3}) {
        plain.step(steps);
        fused.step(steps);
        for (const FieldSpec& field : sketch.fields) {
            INFO(field.name << " at step " << plain.step_index());
            CHECK(same_bits(fused.read(field.name), plain.read(field.name)));
        }
    }
    Forms forms;
    for (const PassReport& pass : fused.passes()) forms.push_back(pass.form);
    return forms;
}

bool has_compiled_fused(const SketchRun& simulation) {
    return std::ranges::any_of(simulation.shaders(), [](const GeneratedShader& shader) {
        return shader.glsl.find("rn_march") != std::string::npos;
    });
}

}  // namespace

TEST_CASE("passes fuse under a repeat, and beside each other, when the whole step cannot") {
    const std::string level = R"({ map = "level.glsl", writes = ["u"] })";
    const Files files{{"level.glsl", "void update() { next.u = u - middle; }"}};
    const std::string metric = "metrics.middle = { mean = \"u\" }";
    const Forms wanted{"fused", "fused", "cells"};
    CHECK(forms_when_fused(stepping(slope + "," + relax + "," + level, metric, files)) == wanted);
    const std::string group = format_text("{{ repeat = 7, group = [{}, {}] }}, ", slope, relax);
    CHECK(forms_when_fused(stepping(group + level, metric, files)) == wanted);
    CHECK(forms_when_fused(stepping(group)) == Forms{"fused", "fused"});
}

TEST_CASE("a pass that does not run leaves the others fused") {
    const std::string off = R"({ map = "start.glsl", writes = ["u"], repeat = 0 }, )";
    CHECK(forms_when_fused(stepping(off + slope + "," + off + relax)) ==
          Forms{"cells", "fused", "cells", "fused"});
}

TEST_CASE("a recording may scatter, be an op, or read an intermediate field") {
    const std::string fields = R"(
fields.record = { type = "float", shape = [8] }
fields.peak = { type = "float", shape = [1] }
fields.peaks = { type = "float", shape = [1] })";
    const Files files{
        {"log.glsl", "void update() { record.set(step_index, w.sample(2.5, 3.25)); }"},
        {"add.glsl", "void update() { next.peaks = 0.5 * peaks + peak; }"}};
    const std::string passes = format_text(
        R"({{ map = "log.glsl", over = [1], scatters = ["record"] }}, {},
           {{ op = "max", inputs = ["u"], writes = ["peak"] }}, {},
           {{ map = "add.glsl", writes = ["peaks"] }})",
        slope, relax);
    CHECK(forms_when_fused(stepping(passes, fields, files)) ==
          Forms{"cells", "fused", "op", "fused", "cells"});
}

TEST_CASE("a pass that feeds the stencils from another grid ends fusing across steps") {
    const std::string source = R"({ map = "source.glsl", over = [1], scatters = ["u"] }, )";
    const Sketch sketch = stepping(source + slope + "," + relax, "",
                                   {{"source.glsl", "void update() { u.set(3, 4, 1.0); }"}});
    CHECK(forms_when_fused(sketch) == Forms{"cells", "fused", "fused"});
    CHECK_FALSE(SketchRun(device(), sketch, {.tuning = {.depth = 3}}).plan().step.fuses_steps);
}

TEST_CASE("fused passes keep their own names apart") {
    const Files files{{"slope.glsl", R"(struct Pair { float x, scale; } one = Pair(1.0, 2.0);
float scale = 0.25, _hidden[2] = float[](0.5, 0.125), distance = 0.5;
float random(vec2 at) { return at.x; }
float scaled(float value);
void update() { next.w = scaled(u(1, 0)) * one.scale * _hidden[1] + random(vec2(u).yx) * random(); }
float scaled(float value) { scale += distance; return scale * value; })"},
                      {"relax.glsl", R"(struct Pair { int one; };
const int x = 2;
float scaled(float value) { struct x { float y; }; return rate * x(value).y; }
float twice = float(Pair(x).one);
void update() { next.u = twice * scaled(w(0, 1)) + 0.01 * distance(vec2(cell).x, 3.0); })"}};
    CHECK(forms_when_fused(stepping(slope + "," + relax, "params.rate = { default = 0.2 }",
                                    files)) == Forms{"fused", "fused"});
}

TEST_CASE("passes that overload one of GLSL's functions stay apart") {
    const std::string overload = "float max(float a, float b, float c) { return a + b * c; }\n";
    const Files files{{"slope.glsl", overload + "void update() { next.w = max(u, u(1, 0), 0.5); }"},
                      {"relax.glsl", overload + "void update() { next.u = -max(w, u, -u); }"}};
    CHECK(forms_when_fused(stepping(slope + "," + relax, "", files)) == Forms{"cells", "cells"});
}

TEST_CASE("a read beyond the radius names its own pass in a fused kernel") {
    const std::string wide = R"({ stencil = "slope.glsl", radius = 2, writes = ["w"] })";
    const Sketch sketch = stepping(
        wide + "," + relax, "",
        {{"relax.glsl", "void update() {\nnext.u = w(cell == ivec2(5, 4) ? 2 : 0, 0); }"}});
    CHECK_THAT(step_error<RunError>(sketch, {.tuning = {.depth = 1}}),
               mentions("relax.glsl:2") && mentions("cell (5, 4)") &&
                   mentions("radius of 1 that 'relax' has"));
}

TEST_CASE("a fused kernel reports the first step that reads beyond the radius") {
    const Sketch sketch = stencil_of("void update() { next.u = u(step_index > 0 ? 2 : 1, 0); }");
    SketchRun simulation(device(), sketch, {.tuning = {.depth = 4}});
    simulation.step(4);
    CHECK_THAT(error_of<RunError>([&] { simulation.finish(); }), mentions("at step 1,"));
}

TEST_CASE("a variable that is declared with its struct starts at zero in every cell") {
    const Sketch sketch = stencil_of(R"(struct Named { float a; } first, two[2];
struct { float b; } second;
precise struct Exact { float e; } exact;
struct Set { float c; } third = Set(1.0);
void update() {
    struct { vec2 d; } local;
    next.u = u + ++first.a + ++two[1].a + ++second.b + ++third.c + ++local.d.y + exact.e++;
})");
    for (const RunOptions& options :
         {RunOptions{.backend = Backend::fragment}, RunOptions{.tuning = {.depth = 2}}}) {
        SketchRun simulation(device(), sketch, options);
        simulation.step(3);
        CHECK(doubles_of(simulation.read("u")) == std::vector<double>(48, 18));
    }
}

TEST_CASE("a wide stencil's tiles give the bits and faults of plain reads") {
    const auto sketch_with = [](const std::string& offset) {
        return sketch_of(R"(fields.u = { type = "float", shape = [19, 43], boundary = "mirror" }
init = [{ map = "start.glsl", writes = ["u"] }]
step = [{ stencil = "wide.glsl", radius = 6, writes = ["u"] }])",
                         {{"start.glsl", slope_and_relax.at("start.glsl")},
                          {"wide.glsl", "void update() { next.u = 0.3 * random() + 0.5 * u(" +
                                            offset + ", cell.x % 13 - 6); }"}});
    };
    const RunOptions in_tiles{.backend = Backend::compute, .tuning = {.lines = 8}};
    SketchRun tiled(device(), sketch_with("-6"), in_tiles);
    SketchRun plain(device(), sketch_with("-6"),
                    {.backend = Backend::compute, .tuning = {.lines = 0}});
    REQUIRE(std::holds_alternative<WideForm>(tiled.plan().step.passes[0].kernels[0].form));
    tiled.step(3);
    plain.step(3);
    CHECK(same_bits(tiled.read("u"), plain.read("u")));
    for (const std::string far : {"-7", "1000000"}) {
        CHECK_THAT(
            step_error<RunError>(sketch_with("cell == ivec2(11, 9) ? " + far + " : 0"), in_tiles),
            mentions("cell (11, 9) reads offset (" + far + ", 5)"));
    }
}

TEST_CASE("a table gives the same numbers whether or not its index is a constant") {
    const auto [declaration, entry, expected] =
        GENERATE(table<std::string, std::string, std::vector<double>>(
            {{"const int t[5] = int[](0, -127, 127, -1, 9);", "t[i]", {0, -127, 127, -1, 9}},
             {"const int[] t = {0, 128, -3, 010, 1 - 2};", "t[i]", {0, 128, -3, 8, -1}},
             {"const uint t[] = uint[5](4, 3, 2, 1, 0);", "t[t[uint(i)]]", {0, 1, 2, 3, 4}},
             {"const vec2 t[5] = vec2[](vec2(1), vec2(0, -2.0), vec2(3, 4), vec2(-5), vec2(6, 7));",
              "t[i].y / 2",
              {0.5, -1, 2, -2.5, 3.5}},
             {"const int t[5][2] = {{0, 1}, {2, -3}, {4, 5}, {-6, 7}, {8, 9}};",
              "t[i][i % 2]",
              {0, -3, 4, 7, 8}},
             {"const int t[2] = int[](1, 2), n = t[1]; float s[t[n - 1]];",
              "s.length() + t[i / 4]",
              {3, 3, 3, 3, 4}},
             {"const uint a[2] = {7u, 8u}, t[5] = {4u, 3u, 2u, 1u, 0u};",
              "t[i] + a[i % 2]",
              {11, 11, 9, 9, 7}},
             {"const ivec2 t[2] = {-ivec2(1, -2), ivec2(-3)};",
              "t[i % 2][i / 3]",
              {-1, -3, -1, -3, 2}},
             {"int[2] two(int k) { return int[](k, 3 * k); } int of(int k) { const int t[2] = "
              "two(1); return t[k]; }",
              "of(i % 2)",
              {1, 3, 1, 3, 1}},
             {"const int t[2] = int[](2, 5), k = 1; float of(int i) { float a[2]; for (int k = 0; "
              "k < 2; ++k) a[k] = 3.0; float b[t[k]], c[t[a.length() - 1]]; b[i] += a[0]; return "
              "b[1] + c[i]; }",
              "of(i)",
              {0, 3, 0, 0, 0}},
             {"const int t[2] = int[](2, 5); float g[t[1]]; float of(int i) { g[0] += 1.0; return "
              "g[i]; }",
              "of(i) + of(0)",
              {3, 2, 2, 2, 2}},
             {"const int t[2] = int[](1, 2); int of(int t[2], int k) { return t[k]; }",
              "of(int[](7, 8), i % 2) + t[i % 2]",
              {8, 10, 8, 10, 8}}}));
    CAPTURE(declaration);
    const std::string update = " void update() { int i = cell; next.u = float(" + entry + "); }";
    SketchRun simulation(device(), sketch_of(R"(fields.u = { type = "float", shape = [5] }
step = [{ map = "look.glsl", writes = ["u"] }])",
                                             {{"look.glsl", declaration + update}}));
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == expected);
}

TEST_CASE("a counter has the values that its loop gives it") {
    const auto [loops, expected] = GENERATE(table<std::string, double>(
        {{"for (int i = -1; i <= 2; i++) add(i + 1);", 123},
         {"for (int i = 3; i > 0; --i) for (int k = 0; k < n; ++k) add(i + k);", 342312},
         {"const int n = 3; for (int i = 1; i <= n; ++i) { if (i == 2) continue; add(i); }", 13},
         {"for (int i = 0; i < 5; ++i) if (i != 1) add(i); else (i) += 2;", 4},
         {"for (int i = 0; i < r / 2; ++i) add(i);", 12},
         {"for (int i = 1; i < 5; ++i) do add(i); while (++i < 0);", 13},
         {"for (int i = 3; i >= -0.5; --i) add(i);", 3210},
         {"for (uint i = 1u; 3.5 > i; ++i) add(int(i));", 123},
         {"int i = -3; while (i <= -1.5) add(-i++);", 32},
         {"for (int i = 4; i < 8; ++i) if (i < 6) add(i);", 45},
         {"for (int i = 1; i < 6; ++i) { add(i); skip(i); }", 135}}));
    CAPTURE(loops);
    const std::string skip =
        loops.find("skip") == std::string::npos ? "" : "void skip(inout int i) { ++i; }";
    const std::string code =
        "void add(int k) { next.u = 10.0 * next.u + float[](0, 1, 2, 3, 4, 5)[k]; }" + skip +
        " void update() { " + loops + " }";
    SketchRun simulation(device(), sketch_of(R"(params.n = { default = 2, const = true }
params.r = { default = 5.0, const = true }
fields.u = { type = "float", shape = [1] }
step = [{ map = "count.glsl", writes = ["u"] }])",
                                             {{"count.glsl", code}}));
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == std::vector{expected});
}

TEST_CASE("only a run that is known to be long waits for a fused kernel") {
    const RunOptions in_buffers{.tuning = {.packed = 0}};
    const bool is_strict = device().engine().strict();
    SketchRun simulation(device(), load_builtin_sketch("heat"), in_buffers);
    simulation.step(8);
    CHECK(has_compiled_fused(simulation) == is_strict);
    simulation.step(60);
    CHECK(has_compiled_fused(simulation));

    SketchRun announced(device(), load_builtin_sketch("heat"), in_buffers);
    announced.expect(1000);
    announced.step(8);
    CHECK(has_compiled_fused(announced));
}
