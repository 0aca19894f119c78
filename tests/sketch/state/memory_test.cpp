// Fields that are updated in place, share memory, or stream through their own.
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"
#include "sketch/passes/lopsided.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

const RunOptions unfused{.backend = Backend::compute};

/// Three float fields of 64x64 cells, and one pass that writes `a` and `b`.
Sketch three_fields(const std::string& update, const std::string& phase = "step") {
    std::string toml;
    for (const char* name : {"a", "b", "c"})
        toml += format_text("fields.{} = {{ type = 'float', shape = [64, 64] }}\n", name);
    return sketch_of(toml + phase + " = [{ stencil = 'p.glsl', radius = 1, writes = ['a', 'b'] }]",
                     {{"p.glsl", update}});
}

HostArray filled(float value) {
    return {{64, 64}, std::vector<float>(size_t{64} * 64, value)};
}

RunOptions from_1_2_3(const RunOptions& options = unfused) {
    return with_inputs({{"a", filled(1)}, {"b", filled(2)}, {"c", filled(3)}}, options);
}

/// The value of a field that has the same one in every cell.
double value_of(SketchRun& simulation, const std::string& field) {
    const std::vector<double> values = doubles_of(simulation.read(field));
    CHECK(std::ranges::count(values, values[0]) == std::ssize(values));
    return values[0];
}

}  // namespace

TEST_CASE("a pass takes a spare copy only for a field whose neighbours it still needs") {
    struct Case {
        std::string update;
        int64_t copies;
        std::array<double, 2> after_three_steps;
    };
    const Case& one = GENERATE(values<Case>({
        {"next.a = a + c(1, 0); next.b = a + b;", 3, {10, 14}},
        {"next.a = 2.0 * a(1, 0) - b; next.b = a;", 3, {-2, -1}},
        {"next.a = b; next.b = a;", 3, {2, 1}},
        {"next.a = c(0, 1); next.b = c + 1.0;", 3, {3, 4}},
        {"next.a = a(1, 0) + 1.0; next.b = 2.0 * b;", 4, {4, 16}},
        {"next.a = a + b(1, 0); next.b = a;", 4, {7, 4}},
        {"next.a = b(1, 0); next.b = 2.0 * a(0, 1);", 5, {4, 4}},
    }));
    CAPTURE(one.update);
    const int64_t bytes = one.copies * 64 * 64 * 4;
    const int64_t before = device().memory_in_use();
    SketchRun simulation(device(), three_fields("void update() {" + one.update + "}"),
                         from_1_2_3());
    simulation.step(3);
    CHECK(peak_field_bytes(simulation.plan()) == bytes);
    CHECK(std::abs(device().memory_in_use() - before - bytes) < 1024);
    CHECK(std::array{value_of(simulation, "a"), value_of(simulation, "b")} ==
          one.after_three_steps);
}

TEST_CASE("a field is neither overwritten nor shared on a guess") {
    const std::string code = GENERATE(
        "void update() { next.a = 5.0; if (c > 0.0) return; next.b = c; }",
        "void update() { next.a = 5.0; if (c < 0.0) next.b = c; }",
        "void update() { if (c > 0.0) next.a = 5.0; else next.b = c; }",
        "void update() { next.a = 5.0; for (int i = 0; i < int(-c); ++i) { next.b = c; } }",
        "void update() { next.a = 5.0; next.b = next.b * c / 3.0; }",
        "void update() { next.a = next.b + c; next.b = c; next.b -= 1.0; }",
        "#define ONE 1.0\nvoid update() { next.a = 5.0; c -= ONE; next.b = c; }",
        "void less(inout float x) { --x; } void update() { next.a = 5.0; less(c); next.b = c; }",
        "void update() { next.a = 5.0; (c) -= 1.0; next.b = c; }",
        "void update() { next.a = 5.0; float c = 2.0; next.b = c; }",
        "float old(); void update() { next.a = 5.0; next.b = old(); } float old() { return next.b; "
        "}",
        "void less() { next.b -= 1.0; } void update() { next.a = 5.0; next.b = c; less(); }");
    CAPTURE(code);
    SketchRun simulation(device(), three_fields(code), from_1_2_3());
    simulation.step(1);
    CHECK(value_of(simulation, "a") == 5);
    CHECK(value_of(simulation, "b") == 2);
}

TEST_CASE("fields that share memory part when either is written") {
    const Backend backend = GENERATE(Backend::compute, Backend::fragment);
    SketchRun simulation(device(), three_fields("void update() { next.a = c; next.b = c; }"),
                         from_1_2_3({.backend = backend}));
    simulation.step(1);
    simulation.write("a", filled(7));
    simulation.write("c", upload(device(), filled(8)));
    CHECK(value_of(simulation, "a") == 7);
    CHECK(value_of(simulation, "b") == 3);
    CHECK(value_of(simulation, "c") == 8);
}

TEST_CASE("a given field, and the state before a trial step, are not updated in place") {
    const std::string code = "void update() { next.a = a + 1.0; next.b = a + 2.0; }";
    SketchRun started(device(), three_fields(code, "init"),
                      with_inputs({{"a", filled(1)}}, unfused));
    CHECK(value_of(started, "a") == 1);
    CHECK(value_of(started, "b") == 3);

    SketchRun simulation(device(), three_fields(code), from_1_2_3());
    SketchRun edited = simulation.continued_with(three_fields(code));
    CHECK(value_of(edited, "a") == 1);
    CHECK(value_of(edited, "b") == 2);
}

TEST_CASE("lattices stream in place, in either direction and at any boundary") {
    // Only a strict device gives so small a field slack. Debugging writes a second copy.
    Device strict({.strict = true});
    const std::string edge = GENERATE("wrap", "mirror", "2");
    const std::string storage = GENERATE("full", "half");
    const Shape shape{23, 3, edge == "wrap" ? 6 : 4};
    const std::string field =
        format_text("type = 'float[3]'\nshape = [{}]\n{}\nstorage = '{}'\n", fmt::join(shape, ", "),
                    boundary_line(lopsided(shape, 1, edge).edges), storage);
    const Sketch sketch = sketch_of(
        "step = [{ stencil = 'p.glsl', radius = 1, writes = ['f', 'g'] }]\n"
        "metrics.total = { sum = 'f(0, 0, 1)[1] + g[2]' }\n[fields.f]\n" +
            field + "[fields.g]\n" + field,
        {{"p.glsl", R"(void update() {
    next.f = float[](f(1, 0, -1)[1], g(0, 1, 1)[2], 0.5 * (f[0] + f(-1, 0, 1)[2]));
    next.g = float[](g(0, -1, -1)[1], f(0, 0, 1)[0] + 0.125, g(1, 1, 1)[0]);
})"}});
    Shape whole = shape;
    whole.push_back(3);
    const RunOptions options = with_inputs(
        {{"f", random_array<float>(whole, 1)}, {"g", random_array<float>(whole, 2)}}, unfused);
    SketchRun streamed(strict, sketch, options);
    SketchRun copied(strict, sketch, debugged(options));
    REQUIRE(streamed.plan().step.passes[0].kernels[0].streamed.size() == 2);
    for (int step = 0; step < 4; ++step) {
        for (SketchRun* simulation : {&streamed, &copied}) {
            simulation->step(1);
            if (step == 2) simulation->write("g", random_array<float>(whole, 3));
        }
        CAPTURE(edge, storage, step);
        CHECK(same_bits(streamed.read("f"), copied.read("f")));
        CHECK(same_bits(streamed.read("g"), copied.read("g")));
        CHECK(streamed.metric("total") == copied.metric("total"));
    }
}

TEST_CASE("lbm3d with half storage takes under 55 bytes a cell") {
    Device strict({.strict = true});
    constexpr int64_t cells = int64_t{300} * 8 * 16;
    SketchRun simulation(
        strict, load_builtin_sketch("lbm3d"),
        {.params = {{"depth", "300"}, {"height", "8"}, {"width", "16"}, {"storage", "half"}}});
    simulation.step(3);
    simulation.metric("kinetic_energy");
    CHECK(strict.memory_in_use() < 55 * cells);
    CHECK(peak_field_bytes(simulation.plan()) < 55 * cells);
}
