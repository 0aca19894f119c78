// Plans for devices that are not here. Only the last case opens one.
#include <random>

#include "runnel/core/named.hpp"
#include "runnel/sketch/codegen/generator.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/plan/profiles.hpp"
#include "runnel/sketch/plan/raw_kernel.hpp"
#include "runnel/sketch/plan/step_plan.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

gl::Capabilities profile(const std::string& name) {
    return require_named(profiles(), name, "profile").device;
}

gl::Capabilities strict_minimum() {
    gl::Capabilities device = profile("minimum");
    device.strict = true;
    return device;
}

StepPlan plan_on(const gl::Capabilities& device, const Sketch& sketch,
                 const RunOptions& options = {}) {
    return plan_sketch(plan_inputs_for(device, sketch, options));
}

const KernelPlan& deepest_kernel(const StepPlan& plan) {
    return plan.step.groups.at(0).kernels.at(0).plan;
}

RunOptions sized(int64_t height, int64_t width) {
    return {.params = {{"height", std::to_string(height)}, {"width", std::to_string(width)}}};
}

/// A stencil on one float field. `more` follows its keys in the manifest.
Sketch stencil_on(const Shape& shape, int radius, const std::string& update,
                  const std::string& more = "") {
    return sketch_of(
        format_text("[fields.u]\ntype = \"float\"\nshape = [{}]\n"
                    "[[step]]\nstencil = \"pass.glsl\"\nradius = {}\nwrites = [\"u\"]\n{}",
                    fmt::join(shape, ", "), radius, more),
        {{"pass.glsl", "void update() { " + update + " }"}});
}

/// A pass that no stencil fuses with.
const std::string another_pass = "[[step]]\nop = \"cumsum\"\ninputs = [\"u\"]\nwrites = [\"u\"]\n";

void check_rows_are_covered_once(const KernelPlan& kernel, int64_t rows) {
    std::vector<KernelLaunch> launches = kernel.launches;
    std::ranges::sort(launches, {}, &KernelLaunch::first);
    int64_t next = 0;
    for (const KernelLaunch& launch : launches) {
        REQUIRE(launch.first == next);
        REQUIRE(launch.count > 0);
        next = launch.end();
    }
    CHECK(next == rows);
}

}  // namespace

TEST_CASE("a plan lists what each pass reads, writes and swaps") {
    const Sketch sketch =
        sketch_of(R"toml(
fields.a = { type = "float", shape = [40, 50] }
fields.b = { type = "float", shape = [40, 50] }
fields.table = { type = "float", shape = [8] }
fields.counts = { type = "int", shape = [4] }
metrics.peak = { max = "a(1, 0)" }
metrics.twice = { value = "2 * peak" }
[[step]]
repeat = 3
group = [{ stencil = "wide.glsl", radius = 2, writes = ["a"], repeat = 5 },
         { map = "count.glsl", over = "a", scatters = ["counts"] }])toml",
                  {{"wide.glsl", "void update() { next.a = b(-2, 1) + table.at(3); }"},
                   {"count.glsl", "void update() { if (a > 0.0) counts.add(0, 1); }"}});
    const StepPlan plan = plan_on(profile("h100"), sketch);
    using Names = std::vector<std::string>;
    const PassPlan& wide = plan.step.passes.at(0);
    CHECK(names_of(wide.bound.read()) == Names{"b", "table"});
    CHECK(names_of(wide.swapped) == Names{"a"});
    CHECK(wide.bound.radius == 2);
    CHECK(wide.clock.visits_per_step == 15);
    CHECK(deepest_kernel(plan).halo == wide.depth);
    const PassPlan& count = plan.step.passes.at(1);
    CHECK(names_of(count.copied) == Names{"counts"});
    CHECK(names_of(count.swapped) == Names{"counts"});
    CHECK(plan.step.order.at(0).repeat == 3);
    CHECK(plan.step.order.at(0).members.at(1).pass == 1);
    CHECK_FALSE(plan.step.fuses_steps);
    REQUIRE(plan.metrics.size() == 1);
    CHECK(plan.metrics[0].reduction == Reduction::max);
    CHECK(plan.metrics[0].kernel.halo == 1);
}

TEST_CASE("an H100 gets the depths that the speed table was measured with") {
    const auto depth_of = [](const std::string& name, const RunOptions& options) {
        const Sketch sketch = load_builtin_sketch(name);
        const StepPlan plan = plan_on(profile("h100"), sketch, options);
        CHECK(plan.step.fuses_steps);
        CHECK(std::get<FusedForm>(deepest_kernel(plan).form).shuffles);
        return plan.step.passes.at(0).depth;
    };
    CHECK(depth_of("heat", sized(16384, 16384)) == 12);
    CHECK(depth_of("gray-scott", sized(8192, 8192)) == 8);
    CHECK(depth_of("heat3d", {.params = {{"width", "512"}, {"height", "512"}, {"depth", "512"}}}) ==
          4);
    CHECK(depth_of("fdtd", sized(8192, 8192)) == 4);
    CHECK(depth_of("cavity", {.params = {{"size", "4096"}}}) == 2);
    CHECK_FALSE(plan_on(profile("h100"), load_builtin_sketch("neurons"), sized(4096, 4096))
                    .step.fuses_steps);
    CHECK(depth_of("heat", sized(256, 256)) == 4);
}

TEST_CASE("passes that reach to opposite sides share one halo, and an intermediate is not loaded") {
    const Sketch fdtd = load_builtin_sketch("fdtd");
    const StepPlan yee = plan_on(profile("h100"), fdtd, sized(8192, 8192));
    CHECK(yee.step.fuses_steps);
    CHECK(deepest_kernel(yee).halo == deepest_kernel(yee).depth());

    const Sketch two_passes =
        sketch_of(R"(
fields.c = { type = "float", shape = [8192, 8192] }
fields.mu = { type = "float", shape = [8192, 8192] }
step = [{ stencil = "mu.glsl", radius = 1, writes = ["mu"] },
        { stencil = "c.glsl", radius = 1, writes = ["c"] }])",
                  {{"mu.glsl", "void update() { next.mu = c(0, 1) + c(0, -1); }"},
                   {"c.glsl", "void update() { next.c = c + mu(0, 1) + mu(0, -1); }"}});
    const StepPlan plan = plan_on(profile("h100"), two_passes);
    const KernelPlan& kernel = deepest_kernel(plan);
    CHECK(kernel.halo == int64_t{2} * kernel.depth());
    CHECK(names_of(kernel.inputs) == std::vector<std::string>{"c"});
    for (const FusedStore& store : std::get<FusedForm>(kernel.form).stores)
        CHECK(store.is_intermediate == (store.target == "mu"));
}

TEST_CASE("a wide stencil in 3-D marches, whether its offsets are literals or come from a loop") {
    const int64_t width = GENERATE(512, 510, 501);
    const auto form_of = [&](const std::string& update) {
        const Sketch sketch = stencil_on({512, 512, width}, 4, update);
        return plan_on(profile("h100"), sketch).step.passes.at(0).kernels.at(0).form;
    };
    for (const char* update :
         {"next.u = u(0, 0, 4) + u(0, -4, 0);",
          "for (int d = 1; d <= 4; ++d) next.u += u(d, 0, 0) + u(0, d, 0) + u(0, 0, -d);"}) {
        CHECK(std::get<VectorsForm>(form_of(update)).band_rows > 8);
    }
    CHECK(std::holds_alternative<CellsForm>(form_of("int d = int(u); next.u = u(0, 0, d);")));
}

TEST_CASE("a wide stencil in 2-D reads from tiles while they fit, however its loops are bounded") {
    const auto has_tiles = [](int radius, const std::string& bound) {
        const Sketch sketch = stencil_on({2048, 2048}, radius,
                                         format_text("for (int y = -{0}; y <= {0}; ++y) for (int x "
                                                     "= -{0}; x <= {0}; ++x) next.u += u(x, y);",
                                                     bound));
        const StepPlan plan = plan_on(profile("h100"), sketch);
        return std::holds_alternative<WideForm>(plan.step.passes.at(0).kernels.at(0).form);
    };
    CHECK(has_tiles(6, "6"));
    CHECK(has_tiles(45, "45"));
    CHECK(has_tiles(45, "step_index"));
    CHECK_FALSE(has_tiles(46, "46"));
    CHECK_FALSE(has_tiles(32, "1"));
}

TEST_CASE("a pass fuses only if compiling can work out all its offsets and indices") {
    const auto fuses = [](const std::string& before, const std::string& update) {
        const Sketch sketch = sketch_of(R"(params.n = { default = 1 }
fields.u = { type = "vec2", shape = [8192, 8192] }
step = [{ stencil = "u.glsl", radius = 1, writes = ["u"] }])",
                                        {{"u.glsl", before + " void update() { " + update + " }"}});
        return plan_on(profile("h100"), sketch).step.fuses_steps;
    };
    const std::string sides = "ivec2 sides[2] = ivec2[](ivec2(1, 0), ivec2(0, -1));";
    const std::string sum = "for (int i = 0; i < 2; ++i) next.u += u(sides[i]);";
    const std::string beside = "vec2 beside(int d) { int back = -d; return u(back, 0); }";
    CHECK(fuses("const " + sides, sum));
    CHECK(fuses("", "const " + sides + sum));
    CHECK(fuses(beside, "next.u = beside(1) + beside(-1);"));
    CHECK_FALSE(fuses(sides, sum));
    CHECK_FALSE(fuses(beside, "next.u = beside(1) + beside(n);"));
    CHECK_FALSE(fuses("", "int d = 1; if (u.x > 0.0) d = -1; next.u = u(d, 0);"));
    CHECK_FALSE(fuses("int wind() { return u.x > 0.0 ? -1 : 1; }", "next.u = u(wind(), 0);"));
    CHECK_FALSE(fuses("", "for (int d = 0; d < n; ++d) next.u += u(d, 0);"));
    CHECK_FALSE(
        fuses("const float rule[2] = float[](0.5, 2.0);", "next.u = u(1, 0) * rule[int(u.x)];"));
}

TEST_CASE("NVIDIA's compiler is told to unroll counted loops, unless they are too long") {
    const auto unrolls = [](const Sketch& sketch) {
        const StepPlan plan = plan_on(profile("h100"), sketch, {.backend = Backend::compute});
        const PassPlan& pass = plan.step.passes.at(0);
        return generate_shader(pass.bound, pass.kernels.at(0))
                   .text()
                   .find("#if 1\n#pragma optionNV(unroll all)") != std::string::npos;
    };
    CHECK(unrolls(load_builtin_sketch("lbm3d")));
    CHECK(unrolls(load_builtin_sketch("wind-tunnel")));
    CHECK_FALSE(unrolls(stencil_on({8, 8}, 1, "for (int i = 0; i < 999; ++i) next.u += u;")));
    for (const std::string header : {"int i = 0; i < 9999; ++i", "float t = 0; t < 1; t += 1e-5",
                                     "int i = 0; i < 1; i += step_index"}) {
        CHECK_FALSE(unrolls(stencil_on({8, 8}, 1, "for (" + header + ") next.u *= u;")));
    }
}

TEST_CASE("a probe's copies take at most an eighth of the device's memory") {
    const Sketch sketch = sketch_of(R"(
fields.u = { type = "float", shape = [16384, 16384] }
fields.probe = { type = "float", shape = [1] }
step = [{ stencil = "u.glsl", radius = 1, writes = ["u"] }, { map = "p.glsl", writes = ["probe"] }])",
                                    {{"u.glsl", "void update() { next.u = u(0, 1); }"},
                                     {"p.glsl", "void update() { next.probe += u.at(1, 2); }"}});
    const StepPlan plan = plan_on(profile("radeon"), sketch);
    CHECK(plan.step.fuses_steps);
    CHECK(deepest_kernel(plan).taps.size() == 2);
}

TEST_CASE("an odd number of halves that exceeds a storage block still fuses") {
    const Sketch sketch = sketch_of(R"(
fields.u = { type = "float", shape = [3001, 3001] }
fields.h = { type = "float", shape = [3001, 3001], storage = "half" }
step = [{ stencil = "u.glsl", radius = 1, writes = ["u"] }, { map = "h.glsl", writes = ["h"] }])",
                                    {{"u.glsl", "void update() { next.u = u(0, 1); }"},
                                     {"h.glsl", "void update() { next.h = max(h, u); }"}});
    CHECK(plan_on(strict_minimum(), sketch).step.fuses_steps);
}

TEST_CASE("a GPU without shuffles fuses through shared memory, within its limit") {
    const StepPlan plan =
        plan_on(profile("minimum"), load_builtin_sketch("heat"), sized(4096, 4096));
    const auto& form = std::get<FusedForm>(deepest_kernel(plan).form);
    CHECK_FALSE(form.shuffles);
    CHECK(2 * form.depth * form.lanes * 4 <= profile("minimum").limits.shared_bytes);
}

TEST_CASE("AMD and Intel fuse by shuffles, in 3-D too, and no deeper than their registers allow") {
    const auto [name, lanes] = GENERATE(table<std::string, int>({{"radeon", 64}, {"intel-xe", 8}}));
    const Sketch heat = load_builtin_sketch("heat");
    const auto form_on = [&](const std::string& card, const Sketch& sketch,
                             const RunOptions& options) {
        return std::get<FusedForm>(deepest_kernel(plan_on(profile(card), sketch, options)).form);
    };
    const FusedForm flat = form_on(name, heat, sized(4096, 4096));
    CHECK(flat.shuffles);
    CHECK(flat.lanes == lanes);
    CHECK(flat.fills_subgroup == (name == "radeon"));
    CHECK(flat.depth < form_on("h100", heat, sized(4096, 4096)).depth);
    const FusedForm volume = form_on(name, load_builtin_sketch("heat3d"), {});
    CHECK(volume.shuffles);
    CHECK(volume.lanes <= lanes);
}

TEST_CASE("a halo too wide for eight lanes goes through shared memory") {
    const Sketch sketch = stencil_on({2048, 2048}, 4, "next.u = u(-4, 0) + u(4, 0);");
    const StepPlan plan = plan_on(profile("intel-xe"), sketch);
    CHECK_FALSE(std::get<FusedForm>(deepest_kernel(plan).form).shuffles);
}

TEST_CASE("emulated doubles are not fused, and are budgeted at their cost") {
    const std::string update = GENERATE("next.u = float(0.25lf * (u(-1, 0) + u(1, 0)));",
                                        "double sum = u(0, 1); next.u = float(sum + u);");
    const Sketch doubles = stencil_on({4096, 4096}, 1, update);
    gl::Capabilities native = profile("intel-xe");
    gl::apply_family(native, "intel");
    CHECK_FALSE(plan_on(native, doubles).step.groups.empty());
    const StepPlan emulated = plan_on(profile("intel-xe"), doubles);
    CHECK(emulated.step.groups.empty());
    const auto operations_of = [](const StepPlan& plan) {
        return plan.step.passes.at(0).kernels.at(0).row_cost.operations;
    };
    CHECK(operations_of(emulated) > 100 * operations_of(plan_on(native, doubles)));
    CHECK_FALSE(plan_on(profile("intel-xe"), stencil_on({4096, 4096}, 1, "next.u = u(0, 1) / 3.0;"))
                    .step.groups.empty());
}

TEST_CASE("launches cover each row once, and fit a window with their halo") {
    std::mt19937 random(18);
    const auto between = [&](int64_t low, int64_t high) {
        return std::uniform_int_distribution(low, high)(random);
    };
    int windowed = 0;
    for (int round = 0; round < 60; ++round) {
        const Shape shape = round % 3 == 0 ? Shape{between(1, 90'000'000)}
                            : round % 3 == 1
                                ? Shape{between(1, 30000), between(1, 30000)}
                                : Shape{between(1, 900), between(1, 300), between(1, 300)};
        const Profile& target = profiles().at(round % profiles().size());
        const auto radius = static_cast<int>(between(0, 4));
        const Sketch sketch =
            stencil_on(shape, radius,
                       format_text("next.u = 0.5 * u({});",
                                   fmt::join(std::vector(shape.size(), radius), ", ")));
        CAPTURE(shape, target.name);
        const StepPlan plan = plan_on(target.device, sketch);
        const int64_t row_bytes = 4 * element_count(shape) / shape[0];
        const bool needs_windows = shape[0] * row_bytes > target.device.limits.storage_block_bytes;
        windowed += needs_windows ? 1 : 0;
        std::vector<KernelPlan> kernels = plan.step.passes.at(0).kernels;
        for (const FusedGroup& group : plan.step.groups) {
            for (const FusedKernel& kernel : group.kernels) kernels.push_back(kernel.plan);
        }
        for (const KernelPlan& kernel : kernels) {
            check_rows_are_covered_once(kernel, shape[0]);
            for (const KernelLaunch& launch : kernel.launches) {
                if (!needs_windows) break;
                REQUIRE((launch.count + 2 * kernel.halo) * row_bytes <=
                        target.device.limits.storage_block_bytes);
                REQUIRE(launch.seam_row.has_value() ==
                        (launch.first < kernel.halo || launch.end() > shape[0] - kernel.halo));
            }
        }
    }
    CHECK(windowed > 10);
}

TEST_CASE("the dispatches of a raw pass cover each group once, within the device's limit") {
    gl::Capabilities device = profile("minimum");
    device.limits.groups = 7;
    std::map<std::array<int64_t, 3>, int> visits;
    for (const RawDispatch& box : plan_raw_dispatches(device, {3, {100, 33, 9}}, {}, {8, 4, 1})) {
        CHECK(std::ranges::max(box.groups) <= 7);
        const auto [across, down, deep] = box.groups;
        for (int64_t at = 0; at < across * down * deep; ++at) {
            ++visits[{box.first_group[0] + at % across, box.first_group[1] + at / across % down,
                      box.first_group[2] + at / across / down}];
        }
    }
    CHECK(visits.size() == size_t{13} * 9 * 9);
    CHECK(visits.rbegin()->first == std::array<int64_t, 3>{12, 8, 8});
    CHECK(std::ranges::all_of(visits, [](const auto& entry) { return entry.second == 1; }));
}

TEST_CASE("strict mode fuses whatever can fuse, however small the grid or short the run") {
    for (const Sketch& sketch :
         {stencil_on({2, 3}, 1, "next.u = u(1, 0);"),
          stencil_on({3, 4, 5}, 1, "next.u = u(0, 0, 1);"),
          stencil_on({9, 9}, 4, "next.u = u(4, -4);"),
          stencil_on({9, 9}, 1, "next.u = 2.0 * u;", "repeat = 2\n" + another_pass)}) {
        const StepPlan plan = plan_on(strict_minimum(), sketch);
        CHECK(plan.step.passes.at(0).form == PassForm::fused);
        CHECK(plan.step.groups.at(0).kernel_for(2) != nullptr);
    }
}

TEST_CASE("strict mode fuses long code only on a software renderer, which compiles it quickly") {
    const Sketch sketch =
        stencil_on({9, 9}, 1, "for (int i = 0; i < 999; ++i) next.u += 0.001 * u(1, 0) * u;");
    gl::Capabilities device = strict_minimum();
    CHECK(plan_on(device, sketch).step.passes.at(0).form == PassForm::cells);
    device.software = true;
    CHECK(plan_on(device, sketch).step.passes.at(0).form == PassForm::fused);
}

TEST_CASE("a pass is fused no deeper than its runs follow each other") {
    const Sketch sketch =
        stencil_on({4096, 4096}, 1, "next.u = 2.0 * u;", "repeat = 3\n" + another_pass);
    CHECK(plan_on(profile("h100"), sketch).step.passes.at(0).depth == 3);
}

TEST_CASE("a plan says why a stencil is not fused") {
    const auto reason = [](const Sketch& sketch, const RunOptions& options = {}) {
        const PassPlan pass = plan_on(profile("h100"), sketch, options).step.passes.at(0);
        CHECK(pass.form == PassForm::cells);
        return pass.unfused_because;
    };
    using Catch::Matchers::Contains;
    const std::string update = "next.u = 2.0 * u;";
    CHECK_THAT(reason(stencil_on({1'000'000'000}, 1, update)), Contains("single launch"));
    CHECK_THAT(reason(stencil_on({64, 64}, 5, update)), Contains("above 4"));
    CHECK_THAT(reason(stencil_on({64, 64, 64}, 2, update)), Contains("above 1"));
    CHECK_THAT(reason(stencil_on({8, 8, 8}, 1, update)), Contains("not expected to be faster"));
    CHECK_THAT(reason(stencil_on({1, 64}, 1, "next.u = u(0, 1);")),
               Contains("smaller than the halo"));
    CHECK_THAT(reason(stencil_on({4096, 4096}, 4, "next.u = u(4, 4) + u(-4, -4);")),
               Contains("registers"));
    CHECK_THAT(reason(stencil_on({64, 64}, 1, update, another_pass)), Contains("changes 'u'"));
    CHECK_THAT(reason(stencil_on({64, 64}, 1, "next.u = u - m;", "[metrics.m]\nmean = \"u\"")),
               Contains("metric"));
    CHECK_THAT(reason(stencil_on({64, 64}, 1, update), {.backend = Backend::compute}),
               Contains("auto"));
    CHECK_THAT(reason(stencil_on({64, 64}, 1, update), debugged()), Contains("debugging"));
}

TEST_CASE("auto packs narrow stencils on a software renderer, and otherwise only when tuned to") {
    gl::Capabilities software = profile("minimum");
    software.software = true;
    const auto packs = [](const gl::Capabilities& device, const std::string& name,
                          const SketchTuning& tuning = {}) {
        return plan_on(device, load_builtin_sketch(name), {.tuning = tuning}).fields.at(0).packed;
    };
    CHECK(packs(software, "heat"));
    CHECK_FALSE(packs(profile("h100"), "heat"));
    for (const char* name : {"nbody", "physarum", "lenia"}) {
        CHECK_FALSE(packs(software, name));
        CHECK(packs(software, name, {.packed = 1}));
    }
    software.strict = true;
    CHECK_FALSE(packs(software, "heat"));
}

TEST_CASE("a plan refuses what its device cannot hold") {
    const Sketch heat = load_builtin_sketch("heat");
    CHECK(plan_on(profile("h100"), heat, sized(50000, 50000)).fields.at(0).windowed());
    CHECK_THAT(error_of<InputError>([&] { plan_on(profile("radeon"), heat, sized(50000, 50000)); }),
               Catch::Matchers::Contains("too large"));
}

TEST_CASE("a run compiles the kernels of the plan that was made without its device") {
    const std::string name = GENERATE("heat", "nbody", "lennard-jones");
    const Sketch sketch = load_builtin_sketch(name);
    const PlanInputs inputs = plan_inputs_for(device().engine().capabilities(), sketch, {});
    std::set<std::string> planned;
    for (const GeneratedShader& shader : generate_all_shaders(inputs, plan_sketch(inputs)))
        planned.insert(shader.glsl);
    SketchRun simulation(device(), sketch);
    simulation.expect(1000);
    // A fused kernel is compiled when it is first used, and the plan may have two depths.
    simulation.step(7);
    simulation.step(4);
    if (sketch.brush) simulation.paint({});
    std::set<std::string> compiled;
    for (const GeneratedShader& shader : simulation.shaders()) compiled.insert(shader.glsl);
    CHECK((compiled == planned));
}
