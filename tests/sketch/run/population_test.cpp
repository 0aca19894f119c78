#include "runnel/compute/transfer.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Rows = std::vector<double>;

/// Three drops start at x = 1, 2 and 3. Each step kills the first, and the last has a child.
Sketch drops_with_room_for(int capacity) {
    return sketch_of(format_text(R"(
        fields.at = {{ type = "vec2", shape = [{0}] }}
        fields.wet = {{ type = "int", shape = [{0}] }}
        particles.drops = {{ fields = ["at", "wet"], alive = 3 }}
        init = [{{ map = "start.glsl", writes = ["at"] }}]
        step = [{{ map = "p.glsl", over = "drops", spawns = ["drops"], kills = true }}]
        metrics.all_rows = {{ sum = "cell == 0 ? wet.at(0) + wet.at(3) + wet.at(4) : 0 * wet" }}
        view.particles = "at"
        brush = {{ writes = ["wet"] }})",
                                 capacity),
                     {{"start.glsl", "void update() { next.at.x = cell + 1; }"},
                      {"p.glsl",
                       "void update() { if (cell == 0) die(); child.at.x += 1.0; "
                       "if (cell == drops - 1) spawn(drops); }"}});
}

}  // namespace

TEST_CASE("a brush misses the dead, and a program reads, writes and resizes the live") {
    for (const Backend backend : all_backends) {
        SketchRun run(device(), drops_with_room_for(6), {.backend = backend});
        run.paint({.radius = 2.5, .value = 7});
        CHECK(doubles_of(run.read("wet")) == Rows{7, 7, 0});
        CHECK(run.metric("all_rows") == 7);

        run.write("drops", HostArray({1}, std::vector{5}));
        run.write("wet", upload(device(), HostArray({5}, std::vector{1, 2, 3, 4, 5})));
        CHECK(run.metric("all_rows") == 10);
        run.write("drops", HostArray({1}, std::vector{2}));
        CHECK(run.metric("all_rows") == 1);
        run.write("wet", HostArray({2}, std::vector{8, 9}));
        CHECK(doubles_of(download(device(), run.field("wet"))) == Rows{8, 9});
        CHECK_THAT(error_of([&] { run.write("drops", HostArray({1}, std::vector{7})); }),
                   mentions("their capacity is 6"));
    }
}

TEST_CASE("live particles outlast a switch of back end and an edit, but not a new capacity") {
    SketchRun run(device(), drops_with_room_for(6));
    run.write("drops", HostArray({1}, std::vector{2}));
    run.step(1);
    run.set_backend(Backend::compute);
    run.step(1);
    SketchRun edited = run.continued_with(drops_with_room_for(6));
    CHECK(doubles_of(edited.read("at")) == Rows{3, 0, 4, 0});
    SketchRun resized = run.continued_with(drops_with_room_for(8));
    CHECK(doubles_of(resized.read("at")) == Rows{1, 0, 2, 0, 3, 0});
}
