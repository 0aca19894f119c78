#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Cells = std::vector<double>;

/// One float field `u` of 6x8 cells, and a raw pass in pass.glsl, whose line 2 is `body`.
Sketch raw_of(const std::string& kind, const std::string& body, const std::string& keys = "") {
    const std::string layout =
        kind == "compute" ? "layout(local_size_x = 5, local_size_y = 4) in;" : "";
    return sketch_of(format_text(R"(fields.u = {{ type = "float", shape = [6, 8] }}
                                    step = [{{ {} = "pass.glsl", writes = ["u"]{} }}])",
                                 kind, keys),
                     {{"pass.glsl", layout + "\nvoid main() { " + body + " }"}});
}

}  // namespace

TEST_CASE("a compute pass shares a tile among a group of the user's size") {
    const Sketch sketch = sketch_of(R"(
        params.tile = { default = 8, const = true }
        params.h = { default = 1 }
        params.w = { default = 1 }
        fields.u = { type = "float", shape = ["h", "w"], boundary = "wrap" }
        step = [{ compute = "p.comp", writes = ["u"] }])",
                                    {{"p.comp", R"(#version 430
        layout(local_size_x = (4 * tile + 1) / 2, local_size_y = tile) in;
        const ivec2 size = ivec2(gl_WorkGroupSize.xy);
        shared float patch_of[size.y + 1][size.x + 1];
        shared int unused, also_unused;
        void main() {
            ivec2 corner = ivec2(gl_WorkGroupID.xy) * size;
            ivec2 own = ivec2(gl_LocalInvocationID.xy);
            for (int y = own.y; y <= size.y; y += size.y)
                for (int x = own.x; x <= size.x; x += size.x) patch_of[y][x] = u.at(corner + ivec2(x, y));
            memoryBarrierShared();
            barrier();
            next.u = patch_of[own.y][own.x + 1] - 0.5 * patch_of[own.y + 1][own.x];
        })"}});
    const int64_t h = 37;
    const int64_t w = 53;
    const HostArray start = random_array<float>({h, w}, 5);
    Cells cells = doubles_of(start);
    for (int step = 0; step < 3; ++step) {
        const Cells old = cells;
        for (int64_t at = 0; at < h * w; ++at) {
            cells[at] = old[at / w * w + (at + 1) % w] - 0.5 * old[(at + w) % (h * w)];
        }
    }
    for (const std::string tile : {"1", "3", "16"}) {
        SketchRun simulation(device(), sketch,
                             with_inputs({{"u", start}}, {.params = {{"tile", tile}}}));
        simulation.step(3);
        CHECK(worst_error(simulation.read("u"), cells) < 1e-6);
        CHECK(simulation.passes().at(0).form == "raw");
    }
}

TEST_CASE("a compute pass has shared and field atomics, and more groups than one dispatch takes") {
    const Sketch sketch = sketch_of(R"(
        fields.sums = { type = "uint", shape = [3] }
        step = [{ compute = "p.comp", over = [2, 3, 140001], scatters = ["sums"] }])",
                                    {{"p.comp", R"(layout(local_size_x = 2) in;
        shared uint inside;
        void main() {
            if (gl_LocalInvocationIndex == 0u) inside = 0u;
            memoryBarrierShared();
            barrier();
            if (cell.x < grid_size.x && ivec3(gl_GlobalInvocationID) == cell) atomicAdd(inside, 1u);
            memoryBarrierShared();
            barrier();
            if (gl_LocalInvocationIndex != 0u) return;
            sums.add(0, inside);
            sums.max(1, gl_WorkGroupID.x + gl_WorkGroupID.y + gl_WorkGroupID.z);
            sums.max(2, gl_NumWorkGroups.x);
        })"}});
    SketchRun simulation(device(), sketch);
    simulation.step(1);
    CHECK(doubles_of(simulation.read("sums")) == Cells{2 * 3 * 140001, 70000 + 2 + 1, 70001});
}

TEST_CASE("a fragment pass has its coordinates, derivatives and discard") {
    const Sketch sketch = raw_of("fragment", R"(float slope = dFdx(3.0 * gl_FragCoord.x);
        next.u = u(1, 0) + slope + gl_FragCoord.x + 10.0 * gl_FragCoord.y;
        if (cell.y == 2) discard;)",
                                 ", radius = 1");
    const HostArray start = random_array<float>({6, 8}, 1);
    const Cells old = doubles_of(start);
    Cells expected = old;
    for (int y = 0; y < 6; ++y) {
        for (int x = 0; x < 8 && y != 2; ++x) {
            expected[8 * y + x] = old[8 * y + std::min(x + 1, 7)] + 3 + (x + 0.5) + 10 * (y + 0.5);
        }
    }
    for (const Backend backend : {Backend::automatic, Backend::fragment}) {
        SketchRun simulation(device(), sketch, with_inputs({{"u", start}}, {.backend = backend}));
        simulation.step(1);
        CHECK(worst_error(simulation.read("u"), expected) < 1e-5);
        CHECK(simulation.passes().at(0).backend == Backend::fragment);
    }
}

TEST_CASE("raw passes have every check") {
    const std::string kind = GENERATE("compute", "fragment");
    CHECK_THAT(step_error(raw_of(kind, "next.u = u(2, 0);", ", radius = 1")),
               mentions("pass.glsl:2: error: 'u' is read 2 cells away"));
    const std::string leave = kind == "fragment" ? " if (next.u < 1.0) discard;" : "";
    CHECK_THAT(
        step_error<RunError>(raw_of(kind, "next.u = u(cell.x / 3, 0);" + leave, ", radius = 1")),
        mentions("beyond the radius of 1"));
    CHECK_THAT(
        step_error<CheckFailure>(raw_of(kind, "next.u = u; assert(cell.y != 3);"), debugged()),
        mentions("pass.glsl:2: error: at step 0, cell (0, 3)"));
    // Threads past the grid's end have no cell to spoil.
    CHECK_THAT(step_error<CheckFailure>(
                   raw_of(kind, "next.u = 1.0 / float(cell.x < 8 && cell.y < 5);"), debugged()),
               mentions("cell (0, 5), 'pass' sets 'u' to inf"));

    const RunOptions options = debugged();
    SketchRun(device(), raw_of(kind, R"(next.u = u; if (cell == ivec2(6, 5)) printf("%d", 4);)"),
              options)
        .step(1);
    CHECK(options.debug->lines == std::vector<std::string>{"pass.glsl:2: step 0, cell (6, 5): 4"});

    const Sketch long_loop =
        raw_of(kind, "for (int i = 0; i < 70000 + step_index; ++i) next.u += 1.0;");
    if (device().engine().capabilities().quirks.loop_cap) {
        CHECK_THAT(step_error<RunError>(long_loop), mentions("cut short"));
    } else {
        SketchRun simulation(device(), long_loop);
        simulation.step(1);
        CHECK(doubles_of(simulation.read("u")) == Cells(48, 70000));
    }
}

TEST_CASE("a raw pass that cannot run says why") {
    CHECK_THAT(step_error(raw_of("compute", "next.u = u;"), {.backend = Backend::fragment}),
               mentions("written as a compute shader, so the fragment back end cannot run it"));
    CHECK_THAT(step_error(raw_of("fragment", "next.u = u;"), {.backend = Backend::compute}),
               mentions("written as a fragment shader"));
    const auto error_in = [](const std::string& head) {
        return step_error(sketch_of(R"(params.tile = { default = 8 }
            fields.u = { type = "float", shape = [4] }
            step = [{ compute = "p.comp", writes = ["u"] }])",
                                    {{"p.comp", head + "\nvoid main() { next.u = 1.0; }"}}));
    };
    CHECK_THAT(error_in(""), mentions("p.comp:2: error: a compute pass states its group's size"));
    CHECK_THAT(error_in("layout(local_size_x = tile) in;"), mentions("give 'tile' const = true"));
    CHECK(error_in("layout(local_size_x = 512, local_size_y = 512) in;").starts_with("p.comp:"));
    CHECK_THAT(error_in("buffer B { float b[]; };"), mentions("in place of a buffer"));
}
