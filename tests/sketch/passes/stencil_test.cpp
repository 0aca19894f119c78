#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/passes/lopsided.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

const std::array<std::string, 4> edge_kinds{"wrap", "clamp", "mirror", "2"};

const std::vector<std::array<std::string, 2>> mixed_edges{
    {"mirror", "3"}, {"1", "clamp"}, {"clamp", "mirror"}};

Lopsided mixed(const Shape& shape, int radius, int steps = 7) {
    return {shape, radius, {mixed_edges.begin(), mixed_edges.begin() + std::ssize(shape)}, steps};
}

}  // namespace

TEST_CASE("a lopsided stencil is right at every kind of boundary") {
    for (const std::string& edge : edge_kinds) {
        for (const Shape& shape : std::vector<Shape>{{37}, {13, 11}, {11, 12}, {3, 5, 4}}) {
            check_against_reference(lopsided(shape, 1, edge), every_backend());
        }
    }
}

TEST_CASE("boundaries can differ by axis and side") {
    for (const Shape& shape : std::vector<Shape>{{8}, {17, 19}, {9, 16}, {5, 3, 7}}) {
        check_against_reference(mixed(shape, 2), every_backend(2));
    }
    Lopsided cylinder = mixed({9, 10}, 1);
    cylinder.edges[0] = {"wrap", "wrap"};
    check_against_reference(cylinder, every_backend());
}

TEST_CASE("empty grids and grids of one cell work") {
    for (const Shape& shape :
         std::vector<Shape>{{0}, {1}, {0, 4}, {3, 0}, {1, 1}, {5, 1}, {1, 1, 1}}) {
        check_against_reference(mixed(shape, 1), every_backend());
    }
}

TEST_CASE("a radius can be larger than the grid") {
    for (const char* edge : {"wrap", "mirror"}) {
        check_against_reference(lopsided({3, 4}, 11, edge, 2), every_backend());
        check_against_reference(lopsided({3}, 20, edge, 2), every_backend());
    }
}

TEST_CASE("every radius that fuses is right, and so is the first that does not") {
    for (const int radius : {0, 3, 4, 5}) {
        check_against_reference(mixed({11, 20}, radius, 3), every_backend(2));
    }
    check_against_reference(lopsided({9, 7}, 3, "mirror", 3), {{.tuning = {.depth = 2}}});
}

TEST_CASE("sizes around a group, a strip and a band are right") {
    for (const int64_t cells : {255, 257})
        check_against_reference(mixed({cells}, 1), every_backend());
    // A strip keeps 120 cells with shuffles and 248 with shared memory.
    for (const int64_t width : {119, 121, 247, 248, 249, 751}) {
        const RunOptions fused{.tuning = {.depth = 2, .band_rows = 8, .splits_edges = true}};
        check_against_reference(mixed({23 + width % 3, width}, 1, 4), {fused});
    }
}

TEST_CASE("3-D stencils fuse at every kind of boundary, across strips and bands") {
    const RunOptions fused{.tuning = {.depth = 3, .band_rows = 4, .lines = 8}};
    for (const std::string& edge : edge_kinds) {
        check_against_reference(lopsided({7, 5, 61}, 1, edge, 4), {fused});
    }
    // Each axis has the constant once, to meet the others' edges at the corners.
    Lopsided stencil = mixed({9, 11, 60}, 1, 3);
    for (int turn = 0; turn < 3; ++turn) {
        check_against_reference(stencil, {fused});
        std::rotate(stencil.edges.begin(), stencil.edges.begin() + 1, stencil.edges.end());
    }
    stencil = mixed({6, 9, 13}, 1, 2);
    stencil.loops = true;
    check_against_reference(stencil, {{.tuning = {.depth = 2, .lines = 16}}});
}

TEST_CASE("a thread of a 3-D strip can hold two lines") {
    const RunOptions fused{.tuning = {.depth = 3, .band_rows = 4, .lines = 12, .own_lines = 2}};
    Lopsided stencil = mixed({7, 10, 29}, 1, 3);
    for (int turn = 0; turn < 3; ++turn) {
        stencil.star = turn == 1;
        check_against_reference(stencil, {fused});
        std::rotate(stencil.edges.begin(), stencil.edges.begin() + 1, stencil.edges.end());
    }
    check_against_reference(lopsided({4, 2, 8}, 1, "clamp", 3), {fused});
}

TEST_CASE("wide stencils are right in tiles, at every kind of boundary") {
    const RunOptions tiled{.backend = Backend::compute, .tuning = {.lines = 8, .slots = 0}};
    for (const std::string& edge : edge_kinds) {
        Lopsided stencil = lopsided({17, 35}, 5, edge, 2);
        stencil.loops = true;
        check_against_reference(stencil, {tiled});
    }
    check_against_reference(mixed({3, 4}, 5, 2), {tiled});
}

TEST_CASE("stencils that read along the axes alone are right when fused") {
    const RunOptions fused{
        .tuning = {.depth = 2, .band_rows = 4, .lines = 16, .splits_edges = true}};
    for (Lopsided stencil : {mixed({13, 251}, 1, 4), lopsided({9, 12}, 3, "wrap", 2),
                             mixed({13, 15, 61}, 1, 4), mixed({6, 12}, 2, 2),
                             lopsided({5, 3, 8}, 1, "wrap", 2), lopsided({4, 5, 7}, 1, "2", 2)}) {
        stencil.star = true;
        check_against_reference(stencil, {fused});
    }
}

TEST_CASE("steps need not be a multiple of the fusion depth") {
    // 6 + 6 + 4 + 1, which takes every kernel of the pass.
    check_against_reference(mixed({31, 29}, 1, 17), {{.tuning = {.depth = 6}}});
    check_against_reference(lopsided({70, 520}, 1, "wrap", 29), {{}, {.tuning = {.depth = 12}}});
    check_against_reference(mixed({23, 12}, 1, 5), {{.tuning = {.depth = 2, .unroll = 3}}});
}

TEST_CASE("strict mode fuses a run of two steps on a tiny grid") {
    for (const Shape& shape : std::vector<Shape>{{3, 5}, {4, 3, 5}}) {
        check_against_reference(mixed(shape, 1, 2), {{}});
    }
}

TEST_CASE("offsets can be computed in loops") {
    for (Lopsided stencil : {mixed({13, 12}, 2, 3), lopsided({13, 9}, 1, "wrap", 3)}) {
        stencil.loops = true;
        check_against_reference(stencil, every_backend(2));
    }
}

TEST_CASE("auto fuses stencils unless drawing is faster, and the plain back ends do not") {
    const Sketch heat = load_builtin_sketch("heat");
    const auto pass_on = [&](Backend backend) {
        return SketchRun(device(), heat, {.backend = backend}).passes().at(0);
    };
    CHECK(pass_on(Backend::automatic).form == (draws_by_default() ? "cells" : "fused"));
    CHECK((pass_on(Backend::automatic).backend == Backend::fragment) == draws_by_default());
    CHECK(pass_on(Backend::compute).steps_per_pass == 1);
    CHECK(pass_on(Backend::compute).backend == Backend::compute);
    CHECK(pass_on(Backend::fragment).backend == Backend::fragment);
}

TEST_CASE("bits do not depend on how a run is cut") {
    const Sketch sketch = stencil_of("void update() { next.u = u + 0.1 + 0.3 * u(1, -1) * u; }");
    const RunOptions options =
        with_inputs({{"u", random_array<float>({6, 8}, 3)}}, {.tuning = {.depth = 4}});
    SketchRun whole(device(), sketch, options);
    SketchRun cut(device(), sketch, options);
    whole.step(4);
    for (int step = 0; step < 4; ++step) cut.step(1);
    CHECK(whole.passes().at(0).steps_per_pass == 4);
    CHECK(same_bits(whole.read("u"), cut.read("u")));
}

TEST_CASE("a stencil keeps two copies of what it writes and one of the rest") {
    for (const Backend backend : all_backends) {
        const int64_t before = device().memory_in_use();
        SketchRun poisson(device(), load_builtin_sketch("poisson"), {.backend = backend});
        poisson.step(3);
        const int64_t fields = int64_t{256} * 256 * (2 * sizeof(double) + sizeof(float));
        CHECK(device().memory_in_use() - before >= fields);
        CHECK(device().memory_in_use() - before < fields + 1024);
    }
}

TEST_CASE("grids can pass 2^24 cells and the storage block limit", "[slow]") {
    // llvmpipe's blocks hold 2^25 floats, and those of a strict device 2^22.
    const int64_t rows = device().engine().strict() ? 4099 : 8209;
    check_against_reference(lopsided({rows, 4100}, 1, "wrap", 3), every_backend(2));
}

TEST_CASE("every rank and boundary works through windows", "[slow]") {
    // Windows start at 2^22 floats on a strict device.
    for (const Shape& shape : std::vector<Shape>{{4'200'001}, {2051, 2049}, {67, 251, 257}}) {
        const Backend in_buffers = shape.size() == 2 ? Backend::automatic : Backend::compute;
        check_against_reference(mixed(shape, 2, 2),
                                {{.backend = in_buffers, .tuning = {.depth = 2}}});
    }
}
