#include "runnel/core/life_rule.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

const std::string one_field = "fields.u = { type = 'float', shape = [4] }\n";

std::string refusal_of(const Sketch& sketch, const RunOptions& options = {}) {
    return error_of([&] { SketchRun(device(), sketch, options); });
}

LoadedArray loaded(const Shape& shape, const std::vector<float>& values, Content content) {
    return {HostArray(shape, values), content};
}

}  // namespace

TEST_CASE("mistakes in sketch.toml name their line and cause") {
    const std::vector<std::array<std::string, 2>> mistakes{
        {one_field + "titel = 'x'",
         "sketch.toml:3: error: unknown key 'titel'; did you mean 'title'?"},
        {one_field + "params.n = { default = 3", "sketch.toml:3"},
        {"fields.u = { type = 'flaot', shape = [4] }", "did you mean 'float'?"},
        {"fields.u = { type = 'float', shape = ['n'] }", "'n'"},
        {"fields.u = { type = 'float', shape = [1, 1, 1, 1] }", "1 to 3 axes"},
        {"fields.u = { type = 'float', shape = [4], boundary = 'warp' }", "wrap"},
        {"fields.u = { type = 'int', shape = [4], boundary = 0.5 }",
         "cannot have the boundary 0.5"},
        {"fields.u = { type = 'float', shape = ['5 / 2'] }", "whole number"},
        {one_field + "params.length = { default = 1 }", "GLSL built-in"},
        {one_field + "params.n = { default = 9, max = 5 }", "at most 5"},
        {one_field + "params.n = { default = '0.2' }", "without quotes"},
        {one_field + "params.n = { default = 'a', choices = ['a', 'A'] }", "there twice"},
        {one_field + "metrics.a = { sum = 'next.u' }", "not next"},
        {one_field + "view.volume = true", "three axes"},
        {one_field + "view.steps_per_frame = 0.5", "whole number"},
        {one_field + "brush.radius = 0", "above 0"},
        {one_field + "brush.writes = ['w']", "unknown field 'w'"},
        {one_field + "params.a = { value = 'a + 1' }", "depends on itself"},
        {one_field + "metrics.a = { sum = 'u * a' }", "depends on itself"},
        {one_field + "metrics.a = { sum = 'uu' }", "sketch.toml:3"},
        {one_field + "step = [{ map = 'gone.glsl', writes = ['u'] }]", "cannot find gone.glsl"},
        {one_field + "step = [{ map = 'p.glsl', writes = ['w'] }]", "unknown field 'w'"},
        {one_field + "require = [{ condition = '1 > 2', message = 'too small' }]", "too small"}};
    for (const auto& mistake : mistakes) {
        CHECK_THAT(error_of([&] { SketchRun(device(), sketch_of(mistake[0])); }),
                   mentions(mistake[1]));
    }
}

TEST_CASE("mistakes in GLSL name their line and cause") {
    const std::vector<std::array<std::string, 2>> mistakes{
        {"next.u = rat;", "rat"},
        {"next.u = u(2, 0);", "beyond the pass's radius of 1"},
        {"next.u = u(1);", "each of its 2 axes"},
        {"next.uu = 1.0;", "unknown field 'uu'"},
        {"u = 1.0;", "assign to next.u"},
        {"next.u = u.at(0, 0);", "by offset alone"},
        {"next.u = vec2(1.0);", "error"},
        {"u(0, 0) = 1.0; next.u = u;", "assign to next.u"},
        {"u(1, 0) += 1.0; next.u = u;", "assign to next.u"},
        {"++u; next.u = u;", "assign to next.u"},
        {"{ float u = 0.0; } u += 1.0; next.u = u;", "assign to next.u"},
        {"next.u(0, 0) = 1.0;", "takes no offsets"},
        {"next.u = gl_FragCoord.x;", "use cell and offsets"},
        {"next.u = fwidth(u);", "use cell and offsets"},
        {"next.u = \u22121.0;", "column 10 has a character"},
        {"next.u = u(0.5, 0);", "whole numbers"}};
    for (const auto& [line, cause] : mistakes) {
        for (const Backend backend : {Backend::fragment, Backend::automatic}) {
            CHECK_THAT(refusal_of(stencil_of("// A comment\nvoid update() {\n" + line + "\n}"),
                                  {.backend = backend}),
                       mentions("pass.glsl:3") && mentions(cause) && mentions(line));
        }
    }
    CHECK_THAT(refusal_of(stencil_of("void main() {}")),
               mentions("needs a function void update()"));
    for (const char* idle :
         {"float update() { return u + 1.0; }", "void update() { float v = u; }"}) {
        CHECK_THAT(refusal_of(stencil_of(idle)), mentions("its result as next.u"));
    }
    CHECK_THAT(refusal_of(stencil_of("\nvoid update() {\nnext.u = u;")),
               mentions("pass.glsl:2") && mentions("never closed"));
}

TEST_CASE("settings are checked against their params") {
    const Sketch heat = load_builtin_sketch("heat");
    CHECK(parse_setting(heat, "width", "1e3") == 1000);
    CHECK_THAT(refusal_of(heat, {.params = {{"rat", "1"}}}), mentions("did you mean 'rate'?"));
    CHECK_THAT(refusal_of(heat, {.params = {{"rate", "0.3"}}}), mentions("at most 0.25"));
    CHECK_THAT(refusal_of(heat, {.params = {{"width", "2.5"}}}), mentions("make it a float"));
    CHECK_THAT(refusal_of(load_builtin_sketch("ising"), {.params = {{"width", "7"}}}),
               mentions("even sizes"));
    CHECK(format_life_rule(parse_life_rule("23/36")) == "B36/S23");
}

TEST_CASE("a grid too large is refused with a size that fits") {
    for (const Backend backend : all_backends) {
        CHECK_THAT(refusal_of(load_builtin_sketch("heat3d"),
                              {.backend = backend,
                               .params = {{"width", "1e9"}, {"height", "1e9"}, {"depth", "1e9"}}}),
                   mentions("'u' is too large") && mentions("The most that fits"));
    }
}

TEST_CASE("inputs set the params of their shape, and conflicts name both sides") {
    const Sketch sketch = load_builtin_sketch("gray-scott");
    const HostArray values = random_array<float>({3, 5}, 1);
    SketchRun simulation(device(), sketch, with_inputs({{"v", values}}));
    CHECK(simulation.params().at("width") == 5);
    CHECK(same_bits(simulation.read("v"), values));
    CHECK(std::ranges::min(doubles_of(simulation.read("u"))) >= 0.5);

    CHECK_THAT(refusal_of(sketch, with_inputs({{"v", values}}, {.params = {{"width", "6"}}})),
               mentions("'v' (3x5) makes width 5, but --set makes it 6"));
    CHECK_THAT(
        refusal_of(sketch, with_inputs({{"u", values}, {"v", random_array<float>({3, 4}, 1)}})),
        mentions("'v' (3x4)") && mentions("'u' (3x5)"));
    const Sketch square = sketch_of(R"(params.n = { default = 4 }
fields.u = { type = "float", shape = ["n", "n"] })");
    CHECK_THAT(refusal_of(square, with_inputs({{"u", values}})),
               mentions("(3x5) makes n 5, but another of its axes makes it 3"));
    CHECK_THAT(refusal_of(sketch, with_inputs({{"v", random_array<float>({3}, 1)}})),
               mentions("height x width"));
    CHECK_THAT(
        refusal_of(stencil_of("void update() { next.u = u; }"), with_inputs({{"u", values}})),
        mentions("is 3x5, but the field is 6x8"));
    CHECK_THAT(refusal_of(load_builtin_sketch("life"), with_inputs({{"cells", values}})),
               mentions("'cells'"));
}

TEST_CASE("tables, pictures and patterns are fitted to their fields") {
    const Sketch sketch = sketch_of(R"(
        params.rule = { default = "B3/S23", type = "life-rule" }
        fields.list = { type = "float", shape = [2] }
        fields.colour = { type = "vec4", shape = [1, 2] }
        fields.board = { type = "int", shape = [3, 4] })");
    RunOptions options;
    options.inputs.emplace("list", loaded({2, 1}, {5, 6}, Content::table));
    options.inputs.emplace("colour", loaded({1, 2}, {0.25, 0.5}, Content::picture));
    options.inputs.emplace("board", loaded({1, 2}, {1, 1}, Content::pattern));
    options.inputs.at("board").params["rule"] = "B2/S";
    SketchRun simulation(device(), sketch, options);
    CHECK(doubles_of(simulation.read("list")) == std::vector<double>{5, 6});
    CHECK(doubles_of(simulation.read("colour")) ==
          std::vector{0.25, 0.25, 0.25, 1.0, 0.5, 0.5, 0.5, 1.0});
    CHECK(doubles_of(simulation.read("board")) ==
          std::vector<double>{0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0});
    CHECK(simulation.params().at("rule") == parse_life_rule("B2/S"));

    options.params["rule"] = "B1/S1";
    CHECK(SketchRun(device(), sketch, options).params().at("rule") == parse_life_rule("B1/S1"));
    options.inputs.at("board") = loaded({1, 5}, {1, 1, 1, 1, 1}, Content::pattern);
    CHECK_THAT(refusal_of(sketch, options), mentions("does not fit the grid of 3x4"));
}

TEST_CASE("params change while it runs; only a shape restarts it") {
    const Sketch sketch = sketch_of(R"(
        params = { n = { default = 2 }, gain = { default = 1.0 }, times = { default = 1 } }
        fields.u = { type = "float", shape = ["n"] }
        step = [{ map = "p.glsl", repeat = "times", writes = ["u"] }])",
                                    {{"p.glsl", "void update() { next.u += gain; }"}});
    SketchRun simulation(device(), sketch);
    simulation.step(1);
    simulation.set_param("gain", "10");
    simulation.set_param("times", "3");
    CHECK_THAT(error_of([&] { simulation.set_param("times", "-1"); }), mentions("the repeat"));
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == std::vector<double>(2, 31));
    simulation.set_param("n", "3");
    CHECK(simulation.step_index() == 0);
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == std::vector<double>(3, 30));
}
