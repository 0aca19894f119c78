// What a step costs once it is warm, in counts that do not depend on timing.
#include "runnel/registry/registry.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

struct StepCost {
    int64_t allocations;
    int64_t waits;
    int64_t launches;
};

StepCost counts_so_far() {
    const gl::Context& context = *device().engine().context();
    return {context.allocations(), context.waits(), context.launches()};
}

constexpr int64_t counted_steps = 4;

/// The totals of `counted_steps` steps, after three to warm up.
StepCost cost_of_steps(SketchRun& simulation) {
    simulation.step(3);
    const StepCost before = counts_so_far();
    simulation.step(counted_steps);
    const StepCost after = counts_so_far();
    simulation.finish();
    return {after.allocations - before.allocations, after.waits - before.waits,
            after.launches - before.launches};
}

using Params = std::map<std::string, std::string>;

}  // namespace

TEST_CASE("the built-ins' steps allocate nothing, and wait only for what the host must know") {
    struct Case {
        std::string sketch;
        Params params;
        int64_t max_launches;
        int64_t max_waits = 0;
    };
    // On a GPU, ct first draws its projections into textures, which then interpolate them.
    const bool samples_textures = !device().engine().capabilities().software;
    // mri's passes read metrics with no wait, but kmeans decides on the host whether to go on.
    const Case& one =
        GENERATE_COPY(values<Case>({{"smoke", {{"size", "16"}}, 10},
                                    {"lennard-jones", {{"n", "256"}}, 5},
                                    {"dam-break", {{"n", "100"}}, 5},
                                    {"nbody", {{"n", "1000"}}, 2},
                                    {"physarum", {{"agents", "100"}}, 3},
                                    {"ct", {{"size", "16"}}, samples_textures ? 15 : 12},
                                    {"mri", {{"size", "8"}}, 24},
                                    {"kmeans", {{"n", "200"}}, 17, 6}}));
    CAPTURE(one.sketch);
    SketchRun simulation(device(), load_builtin_sketch(one.sketch), {.params = one.params});
    const StepCost cost = cost_of_steps(simulation);
    CHECK(cost.allocations == 0);
    CHECK(cost.waits <= one.max_waits * counted_steps);
    CHECK(cost.launches <= one.max_launches * counted_steps);
}

TEST_CASE("stencils allocate nothing as they fuse, record, stream, or scatter into textures") {
    const auto [sketch, options] = GENERATE(table<std::string, RunOptions>(
        {{"fdtd", {.tuning = {.depth = 3}}},
         {"seismic", {.params = {{"width", "48"}, {"height", "48"}}, .tuning = {.depth = 2}}},
         {"lbm3d", {.params = {{"size", "8"}, {"storage", "half"}}}},
         {"physarum", {.backend = Backend::fragment, .params = {{"agents", "100"}}}}}));
    CAPTURE(sketch);
    SketchRun simulation(device(), load_builtin_sketch(sketch), options);
    const StepCost cost = cost_of_steps(simulation);
    CHECK(cost.allocations == 0);
    CHECK(cost.waits == 0);
}

TEST_CASE("a prepared transform compiles and allocates nothing in its first steps") {
    SketchRun simulation(device(), load_builtin_sketch("smoke"), {.params = {{"size", "20"}}});
    simulation.prepare(3);
    const int64_t kernels = device().engine().kernels_made();
    const int64_t allocations = counts_so_far().allocations;
    simulation.step(3);
    CHECK(device().engine().kernels_made() == kernels);
    CHECK(counts_so_far().allocations == allocations);
}

TEST_CASE("op passes of many sizes keep their memory, and their results are not copied") {
    // No two fields share a size of buffer, and together they are far over the pool's usual limit.
    constexpr int fields = 8;
    const auto length = [](int field) { return 70000 + 5000 * field; };
    std::string toml;
    std::string passes;
    std::map<std::string, HostArray> inputs;
    for (int field = 0; field < fields; ++field) {
        for (const char* name : {"a", "sums"}) {
            toml += format_text("fields.{}{} = {{ type = \"int\", shape = [{}] }}\n", name, field,
                                length(field));
        }
        passes +=
            format_text(R"({{ op = "cumsum", inputs = ["a{0}"], writes = ["sums{0}"] }},)", field);
        inputs.emplace(format_text("a{}", field),
                       HostArray({length(field)}, std::vector<int32_t>(length(field), field + 1)));
    }
    SketchRun simulation(device(), sketch_of(toml + "step = [" + passes + "]"),
                         with_inputs(inputs));
    const StepCost cost = cost_of_steps(simulation);
    CHECK(cost.allocations == 0);
    CHECK(cost.waits == 0);

    int64_t ops_own_launches = 0;
    for (int field = 0; field < fields; ++field) {
        const Array input = simulation.field(format_text("a{}", field));
        const int64_t before = counts_so_far().launches;
        run_op(device(), find_op("cumsum"), {input});
        ops_own_launches += counts_so_far().launches - before;
        std::vector<double> expected(length(field));
        for (int at = 0; at < length(field); ++at) expected[at] = (at + 1) * (field + 1);
        CHECK(worst_error(simulation.read(format_text("sums{}", field)), expected) == 0);
    }
    CHECK(cost.launches == ops_own_launches * counted_steps);
}

TEST_CASE("op passes that use textures and tables allocate nothing") {
    const Sketch sketch = sketch_of(R"(
        fields.image = { type = "float", shape = [12, 12] }
        fields.square = { type = "float", shape = [12, 12] }
        fields.sinogram = { type = "float", shape = [12, 9] }
        [[step]]
        op = "radon"
        inputs = ["image"]
        writes = ["sinogram"]
        options = { angles = 9, detectors = 12, interpolation = "texture" }
        [[step]]
        op = "iradon"
        inputs = ["sinogram"]
        writes = ["square"]
        options = { interpolation = "texture" }
        [[step]]
        op = "gaussian"
        inputs = ["square"]
        writes = ["square"]
        [[step]]
        op = "matmul"
        inputs = ["square", "image"]
        writes = ["square"])");
    SketchRun simulation(device(), sketch,
                         with_inputs({{"image", random_array<float>({12, 12}, 1)}}));
    const StepCost cost = cost_of_steps(simulation);
    CHECK(cost.allocations == 0);
    CHECK(cost.waits == 0);
}

TEST_CASE("an op pass on packed fields allocates nothing") {
    const Sketch sketch = sketch_of(R"(
        fields.a = { type = "float", shape = [12, 12] }
        fields.b = { type = "float", shape = [12, 12] }
        step = [{ op = "matmul", inputs = ["a", "a"], writes = ["b"] }])");
    SketchRun simulation(device(), sketch, {.backend = Backend::fragment});
    CHECK(cost_of_steps(simulation).allocations == 0);
}

TEST_CASE("a neighbors pass with a long list to sort allocates nothing") {
    SketchRun simulation(device(), load_builtin_sketch("lennard-jones"),
                         {.params = {{"n", "2916"}}});
    CHECK(cost_of_steps(simulation).allocations == 0);
}

TEST_CASE("an op pass that does not wait still refuses a NaN") {
    const Sketch sketch = sketch_of(R"(
        fields.image = { type = "float", shape = [40, 40] }
        fields.rays = { type = "float", shape = [40, 3] }
        step = [{ op = "radon", inputs = ["image"], writes = ["rays"], options = { angles = 3, detectors = 40 } }])");
    HostArray spoiled = random_array<float>({40, 40}, 2);
    spoiled.values<float>().back() = NAN;
    SketchRun simulation(device(), sketch);
    simulation.step(2);
    simulation.finish();
    simulation.write("image", spoiled);
    simulation.step(1);
    CHECK_THAT(error_of<RunError>([&] { simulation.finish(); }),
               mentions("radon: the image has a NaN"));

    SketchRun first(device(), sketch);
    first.write("image", spoiled);
    CHECK_THAT(error_of([&] { first.step(1); }), mentions("row 40 of the image has a NaN"));
}

TEST_CASE("a small pairs or neighbors pass sums and updates in one launch") {
    const std::string search = R"(neighbors = "p.glsl", position = "x", cutoff = 9, box = 4)";
    const std::string kind = GENERATE_COPY(std::string(R"(pairs = "p.glsl")"), search);
    constexpr int count = 150;
    const std::string fields = R"(fields.x = { type = "vec2", shape = [150] }
                                  fields.sum = { type = "float", shape = [150] }
                                  fields.draw = { type = "float", shape = [150] }
                                  )";
    const Sketch sketch =
        sketch_of(fields + "step = [{ " + kind + R"(, writes = ["sum", "draw"] }])",
                  {{"p.glsl", R"(float pair() { return other.sum + other.x.y + 0.0 * random(); }
                       void update(float total) {
                           next.sum = total / 256.0 + x.x;
                           next.draw = random();
                       })"}});
    const HostArray places = random_array<float>({count, 2}, 3);
    SketchRun simulation(device(), sketch, with_inputs({{"x", places}}));
    const StepCost cost = cost_of_steps(simulation);
    CHECK(cost.launches == counted_steps);

    const std::vector<double> x = doubles_of(places);
    std::vector<double> sums(count);
    for (int64_t step = 0; step < simulation.step_index(); ++step) {
        const std::vector<double> old = sums;
        for (size_t own = 0; own < count; ++own) {
            double total = 0;
            for (size_t other = 0; other < count; ++other)
                total += other == own ? 0 : old[other] + x[2 * other + 1];
            sums[own] = total / 256 + x[2 * own];
        }
    }
    CHECK(worst_error(simulation.read("sum"), sums) < 1e-5);

    // update() draws as a map in its place would, whatever pair() drew before it.
    SketchRun mapped(device(),
                     sketch_of(fields + R"(step = [{ map = "p.glsl", writes = ["draw"] }])",
                               {{"p.glsl", "void update() { next.draw = random(); }"}}));
    mapped.step(simulation.step_index());
    CHECK(same_bits(simulation.read("draw"), mapped.read("draw")));
}
