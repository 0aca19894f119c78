#include <filesystem>

#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Cells = std::vector<double>;

/// `u` starts at 10 and `v` at 20, and each step runs `body`.
Sketch counter(const std::string& body, const std::string& gain = "1.0",
               const std::string& v = R"({ type = "float", shape = [3] })") {
    return sketch_of(format_text(R"(
        params.gain = {{ default = {} }}
        fields.u = {{ type = "float", shape = [2] }}
        fields.v = {}
        init = [{{ map = "u.glsl", writes = ["u"] }}, {{ map = "v.glsl", writes = ["v"] }}]
        step = [{{ stencil = "p.glsl", radius = 1, writes = ["u"] }}])",
                                 gain, v),
                     {{"u.glsl", "void update() { next.u = 10.0; }"},
                      {"v.glsl", "void update() { next.v = 20; }"},
                      {"p.glsl", "void update() { " + body + " }"}});
}

const std::string adds = "next.u = u + gain;";

/// As the viewer does: a change counts at its second sighting.
bool notices_change(SketchFiles& files) {
    CHECK_FALSE(files.changed());
    return files.changed();
}

}  // namespace

TEST_CASE("an edit keeps the step, the settings, and each field whose shape allows it") {
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), counter(adds),
                             {.backend = backend, .params = {{"gain", "2"}}});
        simulation.write("v", HostArray({3}, std::vector<float>{1, 2, 3}));
        simulation.step(3);
        simulation = simulation.continued_with(counter("next.u = u * gain + float(step_index);"));
        simulation.step(1);
        CHECK(doubles_of(simulation.read("u")) == Cells{35, 35});
        CHECK(doubles_of(simulation.read("v")) == Cells{1, 2, 3});

        for (const std::string v :
             {R"({ type = "float", shape = [4] })", R"({ type = "int", shape = [3] })"}) {
            SketchRun reshaped = simulation.continued_with(counter(adds, "5.0", v));
            reshaped.step(1);
            CHECK(reshaped.step_index() == 5);
            CHECK(doubles_of(reshaped.read("u")) == Cells{40, 40});
            CHECK(doubles_of(reshaped.read("v")).back() == 20);
        }
        CHECK(doubles_of(simulation.read("u")) == Cells{35, 35});
    }
}

TEST_CASE("a field keeps its data file's values when its size's default is edited") {
    const TempFolder folder;
    folder.write("bed.csv", "1\n2\n3\n");
    const auto with_default = [&](int size) {
        folder.write("sketch.toml", format_text(R"(format = 1
            params.n.default = {}
            fields.bed = {{ type = "float", shape = ["n"], file = "bed.csv" }})",
                                                size));
        return load_sketch(folder.path());
    };
    SketchRun simulation(device(), with_default(4));
    CHECK(doubles_of(simulation.continued_with(with_default(8)).read("bed")) == Cells{1, 2, 3});
}

TEST_CASE("a nested op's data file is the one inside the folder, whatever a link leads to") {
    const TempFolder folder;
    folder.write("outside/d.csv", "42\n");
    folder.write("outside/below/unused", "");
    folder.write("sketch/op/d.csv", "1\n");
    std::filesystem::create_directory_symlink(folder.path() / "outside/below",
                                              folder.path() / "sketch/op/link");
    folder.write("sketch/op/sketch.toml", R"(format = 1
        fields.d = { type = "float", shape = [1], file = "link/../d.csv" }
        op = { results = ["d"] })");
    folder.write("sketch/sketch.toml", R"(format = 1
        fields.u = { type = "float", shape = [1] }
        init = [{ op = "op", writes = ["u"] }])");
    SketchRun simulation(device(), load_sketch(folder.path() / "sketch"));
    CHECK(doubles_of(simulation.read("u")) == Cells{1});
}

TEST_CASE("a broken edit leaves the last good version as it was") {
    SketchRun simulation(device(), counter(adds));
    simulation.step(2);
    CHECK_THAT(error_of([&] { simulation.continued_with(counter("next.u = typo;")); }),
               mentions("p.glsl:1: error: "));
    CHECK_THAT(
        error_of<RunError>([&] { simulation.continued_with(counter("next.u = u(step_index);")); }),
        mentions("beyond the radius"));
    // Its [[init]] pass would not run now, but would at the next reset.
    CHECK_THAT(
        error_of([&] {
            simulation.continued_with(counter(adds, "1.0", R"({ type = "vec2", shape = [3] })"));
        }),
        mentions("v.glsl:1: error: "));
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == Cells{13, 13});
}

TEST_CASE("a param that the compiler optimised away can still be set") {
    const std::string body = GENERATE("next.u = 1.0;", "float unused = gain; next.u = 1.0;");
    SketchRun simulation(device(), counter(body), {.params = {{"gain", "3"}}});
    simulation.set_param("gain", "4");
    simulation.step(1);
    CHECK(doubles_of(simulation.read("u")) == Cells{1, 1});
}

TEST_CASE("every kind of save is noticed, in any file that the sketch reads or misses") {
    const TempFolder folder;
    folder.write("sketch.toml", R"(format = 1
        fields.u = { type = "float", shape = [2] }
        step = [{ map = "p.glsl", writes = ["u"] }])");
    folder.write("p.glsl", "#include \"lib/a.glsl\"\nvoid update() { next.u = value; }");
    SketchFiles files = SketchFiles::find(folder.path());
    CHECK_THAT(error_of([&] { files.load(); }), mentions("cannot find the included file"));
    const auto stepped_value = [&] {
        SketchRun simulation(device(), files.load());
        simulation.step(1);
        return doubles_of(simulation.read("u")).at(0);
    };
    const auto included = folder.write("lib/a.glsl", "const float value = 0.;");
    const auto first_time = std::filesystem::last_write_time(included);
    for (int save = 1; save <= 5; ++save) {
        // With the same size and time, only the contents tell.
        std::filesystem::rename(
            folder.write("draft", format_text("const float value = {}.;", save)), included);
        std::filesystem::last_write_time(included, first_time);
        CHECK(notices_change(files));
        CHECK(stepped_value() == save);
        CHECK_FALSE(notices_change(files));
    }
    folder.write("lib/a.glsl", "");
    CHECK_FALSE(files.changed());
    folder.write("lib/a.glsl", "const float value = 6.;");
    CHECK(notices_change(files));
    CHECK(stepped_value() == 6);
}

TEST_CASE("a typo on line 7 of an include's include is reported there, on every back end") {
    const Sketch sketch = sketch_of(
        R"(fields.u = { type = "float", shape = [6, 8] }
        step = [{ stencil = "p.glsl", radius = 1, writes = ["u"] }])",
        {{"p.glsl", "float kept = 1.0;\n#include \"lib/a.glsl\"\nvoid update() { next.u = f(); }"},
         {"lib/a.glsl", "float g() { return max(u,\nu); }\n#include \"b.glsl\"\n"},
         {"lib/b.glsl",
          "/* 1\r\n2 */\r\nfloat f() {\r\nprintf(\"%f\",\r\nu\r\n);\r\nreturn u(1, 0) + tpyo; }"}});
    for (const Backend backend : all_backends) {
        for (const RunOptions& options :
             {RunOptions{.backend = backend}, debugged({.backend = backend})}) {
            const std::string error = step_error(sketch, options);
            CHECK(error.starts_with("lib/b.glsl:7: error: "));
            CHECK(error.ends_with("\n    return u(1, 0) + tpyo; }"));
        }
    }
}

TEST_CASE("calls that span lines move no later error") {
    const Sketch sketch = stencil_of(
        "#define SUM(a, b) a + b\nvoid update() {\nfloat SUM = u(1,\n0);\nnext.u = "
        "SUM(u,\nSUM);\nnext.u += tpyo; }");
    CHECK(step_error(sketch).starts_with("pass.glsl:7: error: "));
}

TEST_CASE("a name that GLSL has a use for gets a message that says so") {
    const auto with_param = [](const std::string& name, const std::string& value = "1.0") {
        return stencil_of("void update() { next.u = " + value + "; }",
                          "[params]\n" + name + " = { default = 2.0 }");
    };
    CHECK_THAT(error_of([&] { with_param("filter"); }), mentions("it is a GLSL keyword"));
    CHECK_THAT(error_of([&] { with_param("length"); }), mentions("it is a GLSL built-in function"));
    CHECK_THAT(with_param("radians").notes.at(0), mentions("named like a GLSL built-in function"));
    CHECK_NOTHROW(SketchRun(device(), with_param("radians", "radians")));
    CHECK_THAT(step_error(with_param("radians", "radians(90.0)")),
               mentions("hides the GLSL built-in function"));
    CHECK_THAT(step_error(with_param("samplerCube", "samplerCube")), mentions("is a GLSL keyword"));
}
