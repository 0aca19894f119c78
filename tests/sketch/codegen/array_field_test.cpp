#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

Sketch arrays_with(const std::string& glsl, const std::string& more_toml = "") {
    return sketch_of(R"(
        params.rows = { default = 2 }
        params.columns = { default = 3 }
        fields.f = { type = "float[5]", shape = ["rows", "columns"], boundary = { x = "wrap", y = [7.0, "mirror"] } }
        fields.u = { type = "float", shape = ["rows", "columns"] }
        step = [{ stencil = "p.glsl", radius = 2, writes = ["f", "u"] }]
        )" + more_toml,
                     {{"p.glsl", glsl}});
}

}  // namespace

TEST_CASE("each item of an array field streams its own way, past every kind of boundary") {
    const Sketch sketch = arrays_with(R"(void update() {
        for (int i = 0; i < 4; ++i) next.f[i] = f(ivec2(i - 2, 1 - i))[i];
        float whole[5] = f(1, 0);
        next.u = whole[4] + f[0]; })");
    const auto [rows, columns] = GENERATE(table<int64_t, int64_t>({{2, 3}, {7, 33}, {37, 129}}));
    const HostArray start = random_array<float>({rows, columns, 5}, 2);
    const auto at = [&, rows = rows, columns = columns](int64_t y, int64_t x, int item) {
        const int64_t cell = std::min(y, 2 * rows - 1 - y) * columns + (x + columns) % columns;
        return y < 0 ? 7.0F : start.values<float>()[cell * 5 + item];
    };
    std::vector<double> items, sums;
    for (int64_t cell = 0; cell < rows * columns; ++cell) {
        const int64_t y = cell / columns;
        const int64_t x = cell % columns;
        for (int item = 0; item < 4; ++item) items.push_back(at(y + 1 - item, x + item - 2, item));
        items.push_back(at(y, x, 4));
        sums.push_back(at(y, x + 1, 4) + at(y, x, 0));
    }
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, with_inputs({{"f", start}}, {.backend = backend}));
        simulation.step(1);
        CHECK(worst_error(simulation.read("f"), items) == 0);
        CHECK(worst_error(simulation.read("u"), sums) == 0);
        simulation.set_backend(backend == Backend::compute ? Backend::fragment : Backend::compute);
        CHECK(worst_error(simulation.read("f"), items) == 0);
    }
}

TEST_CASE("an item or offset that is out of reach is an error") {
    CHECK_THAT(step_error<RunError>(arrays_with("void update() { next.u = f(0, 0)[3 + cell.x]; }")),
               mentions("reads item 5 of an array of 5"));
    CHECK_THAT(step_error<RunError>(arrays_with("void update() { next.u = u(2 * cell); }")),
               mentions("radius"));
    CHECK_THAT(step_error<RunError>(arrays_with("void update() { next.u = f(2 * cell)[0]; }")),
               mentions("radius"));
}

TEST_CASE("what an array field cannot do is refused") {
    CHECK_THAT(error_of([] { arrays_with("", "view.field = 'f'"); }), mentions("cannot be drawn"));
    CHECK_THAT(error_of([] { arrays_with("", "brush.writes = ['f']"); }), mentions("needs a map"));
    CHECK_THAT(error_of([] { arrays_with("", "fields.g = { type = 'float[65]', shape = [1] }"); }),
               mentions("float[2] to float[64]"));
    CHECK_THAT(step_error(arrays_with("void update() { next.u = f.at(0, 0)[0]; }")),
               mentions("by offset alone"));
}

TEST_CASE("lbm3d takes at most 180 bytes a cell") {
    Device own;
    SketchRun simulation(own, load_builtin_sketch("lbm3d"), {.params = {{"size", "96"}}});
    simulation.step(2);
    simulation.require_stable();
    CHECK(own.peak_memory() <= int64_t{180} * 96 * 96 * 96);
}

TEST_CASE("an index outside a cell's own array is a fault too") {
    const std::string update = GENERATE("for (int i = 0; i <= 3; ++i) next.f[i] += 2.0 * f[0];",
                                        "uint i = 3u - uint(step_index); next.f[0] = f[i];");
    const Sketch sketch = sketch_of(
        "fields.f = { type = 'float[3]', shape = [4, 4] }\n"
        "step = [{ map = 'p.glsl', writes = ['f'] }]",
        {{"p.glsl", "void update() { " + update + " }"}});
    CHECK_THAT(step_error<RunError>(sketch), mentions("item 3 of an array of 3"));
}
