#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("a requirement on a metric holds at the start, on a change, and later") {
    const Sketch sketch = sketch_of(R"(
        params.room = { default = 5.0 }
        fields.u = { type = "float", shape = [2] }
        step = [{ map = "p.glsl", writes = ["u"] }]
        metrics.top = { max = "u" }
        require = [{ condition = "top <= room", message = "it overflows" }])",
                                    {{"p.glsl", "void update() { next.u = u + 1.0; }"}});
    const HostArray high({2}, std::vector<float>{0, 6});
    CHECK_THAT(step_error(sketch, with_inputs({{"u", high}})), mentions("top = 6"));

    SketchRun simulation(device(), sketch);
    simulation.step(5);
    simulation.require_stable();
    CHECK_THAT(error_of([&] { simulation.set_param("room", "4"); }), mentions("it overflows"));
    CHECK(simulation.params().at("room") == 5);
    simulation.step(1);
    CHECK_THAT(error_of<RunError>([&] { simulation.require_stable(); }), mentions("it overflows"));
}

TEST_CASE("a formula as default follows other params until it is set") {
    const Sketch sketch = sketch_of(R"(
        params.n = { default = 8 }
        params.middle = { default = "n / 2", type = "int", max = 50 }
        fields.u = { type = "float", shape = ["n"] })");
    const auto middle_with = [&](const RunOptions& options) {
        return SketchRun(device(), sketch, options).params().at("middle");
    };
    CHECK(middle_with({}) == 4);
    CHECK(middle_with(with_inputs({{"u", HostArray(DType::float32, {20})}})) == 10);
    CHECK(middle_with({.params = {{"n", "20"}, {"middle", "3"}}}) == 3);
    CHECK_THAT(step_error(sketch, {.params = {{"n", "200"}}}), mentions("at most 50"));
}

TEST_CASE("text that would overflow a stack is refused with the limit") {
    const auto repeated = [](const std::string& part, int count) {
        std::string text;
        for (; count > 0; --count) text += part;
        return text;
    };
    CHECK_THAT(error_of([&] { sketch_of(repeated("a.", 300'000) + "a = 1"); }),
               mentions("10000 dots"));
    CHECK_THAT(error_of([&] { sketch_of(repeated("a.", 300) + "a = 1"); }), mentions("256 deep"));
    std::string json = R"({"info": )" + repeated("[", 300'000) + repeated("]", 300'000) + "}";
    CHECK_THAT(error_of([&] { read_shadertoy("a.json", [&](const auto&) { return json; }); }),
               mentions("256 deep"));

    const auto error_in = [](const std::string& glsl) {
        return error_of([&] { SketchRun(device(), stencil_of(glsl)).step(1); });
    };
    CHECK_THAT(error_in("void update() { next.u = " + repeated("u + ", 20'000) + "u; }"),
               mentions("10000 operators"));
    std::string macros;
    for (int link = 0; link < 2000; ++link)
        macros += format_text("#define A{} A{}\n", link, link + 1);
    CHECK_THAT(error_in(macros + "void update() { A0; }"), mentions("1000 deep"));
}
