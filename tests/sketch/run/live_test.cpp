#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("a run goes on unchanged through every switch of back end") {
    const Sketch sketch = sketch_of(R"(
        fields.u = { type = "int", shape = [7, 9], boundary = "wrap" }
        fields.still = { type = "vec3", shape = [5] }
        step = [{ stencil = "p.glsl", radius = 1, writes = ["u"] }])",
                                    {{"p.glsl",
                                      "void update() { next.u = u(1, -1) + step_index * int(9.0 * "
                                      "random()) + int(still.given); }"}});
    const HostArray still = random_array<float>({5, 3}, 1);
    const RunOptions options = with_inputs({{"still", still}}, {.seed = 7});
    SketchRun steady(device(), sketch, options);
    SketchRun switching(device(), sketch, options);
    for (const Backend backend :
         {Backend::fragment, Backend::fragment, Backend::compute, Backend::automatic}) {
        switching.step(5);
        switching.set_backend(backend);
        CHECK((switching.passes().at(0).backend == Backend::fragment) ==
              (backend == Backend::fragment ||
               (backend == Backend::automatic && draws_by_default())));
    }
    switching.step(5);
    steady.step(25);
    CHECK(same_bits(switching.read("u"), steady.read("u")));
    CHECK(same_bits(switching.read("still"), still));
}

TEST_CASE("without a [brush], a stroke sets the viewed field along its way") {
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), stencil_of("void update() { next.u = u; }"),
                             {.backend = backend});
        simulation.paint({.from = {1, 1}, .to = {5, 1}, .radius = 1.1, .value = 3});
        simulation.paint({.from = {3, 2}, .to = {3, 2}, .radius = 0.5, .erases = true});
        std::vector<double> expected{0, 3, 3, 3, 3, 3, 0, 0,  //
                                     3, 3, 3, 3, 3, 3, 3, 0,  //
                                     0, 3, 3, 0, 3, 3, 0, 0};
        expected.resize(48);
        CHECK(doubles_of(simulation.read("u")) == expected);
    }
}

TEST_CASE("a brush reaches particles by their place, at any depth") {
    const Sketch sketch = sketch_of(
        R"(
        fields.position = { type = "vec3", shape = [3] }
        fields.push = { type = "vec2", shape = [3] }
        view.particles = "position"
        brush = { map = "b.glsl", writes = ["push"] })",
        {{"b.glsl", "void update() { next.push = vec2(brush.motion.x, brush.strength); }"}});
    const HostArray positions({3, 3}, std::vector<float>{1, 0, 50, 2, 1, -50, 9, 0, 0});
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch,
                             with_inputs({{"position", positions}}, {.backend = backend}));
        simulation.paint({.to = {4, 0, 0}, .radius = 2, .through = {0, 0, 1}});
        CHECK(worst_error(simulation.read("push"), {4, 1, 4, 0.75 * 0.75, 0, 0}) < 1e-6);
    }
}

TEST_CASE("every built-in sketch answers the mouse, by its brush or as a shader") {
    for (const std::string& name : builtin_sketch_names()) {
        INFO(name);
        if (SketchFiles::builtin(name).kind() == SketchFiles::Kind::shader_folder) {
            const auto picture = [&](const std::string& mouse) {
                RunOptions options{.params = {{"width", "32"}, {"height", "18"}}};
                for (const char* param : {"mouse_x", "mouse_y", "mouse_z"})
                    options.params[param] = mouse;
                SketchRun shader(device(), load_builtin_sketch(name), options);
                shader.step(2);
                return shader.read("image");
            };
            CHECK_FALSE(same_bits(picture("9"), picture("0")));
            continue;
        }
        SketchRun simulation(device(), load_builtin_sketch(name));
        const std::string field = simulation.sketch().brush.value().pass.writes.front();
        const HostArray before = simulation.read(field);
        simulation.paint({.to = {2, 2, 0}, .radius = 4});
        CHECK_FALSE(same_bits(simulation.read(field), before));
    }
}

TEST_CASE("a pass reports its work for one step") {
    const PassReport sweep = SketchRun(device(), load_builtin_sketch("poisson")).passes().at(0);
    CHECK(sweep.cells == 2 * 256 * 256);
    CHECK(sweep.bytes == sweep.cells * (8 + 4 + 8));
    SketchRun stars(device(), load_builtin_sketch("nbody"), {.params = {{"n", "10"}}});
    CHECK(stars.passes().at(1).pairs == 100);
}
