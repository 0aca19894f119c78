#include <algorithm>
#include <numeric>

#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

using Cells = std::vector<double>;

TEST_CASE("atomics from every element reach any cell, exactly once") {
    // Sixteenths add up without rounding, in any order.
    const Sketch sketch = sketch_of(R"(
        params.n = { default = 1 }
        fields.x = { type = "float", shape = ["n"] }
        fields.count = { type = "uint", shape = [3, 5] }
        fields.sum = { type = "vec2", shape = [3, 5] }
        fields.least = { type = "int", shape = [3, 5] }
        fields.most = { type = "float", shape = [3, 5] }
        step = [{ map = "p.glsl", over = "x", scatters = ["count", "sum", "least", "most"] }])",
                                    {{"p.glsl", R"(void update() {
        int k = int(floor(16.0 * x));
        ivec2 bin = ivec2((k + 16) % 5, cell % 3);
        count.add(bin, 1u);
        sum.add(bin.x, bin.y, vec2(k, 1) / 16.0);
        least.min(bin, k);
        most.max(bin, x); })"}});
    const int64_t n = GENERATE(0, 1, 7, 20011);
    const HostArray x = random_array<float>({n}, 3);
    Cells count(15), sum(30), least(15), most(15);
    for (int64_t at = 0; at < n; ++at) {
        const double value = x.values<float>()[at];
        const auto k = static_cast<int>(std::floor(16 * value));
        const int64_t bin = at % 3 * 5 + (k + 16) % 5;
        count[bin] += 2;
        sum[2 * bin] += 2 * k / 16.0;
        sum[2 * bin + 1] += 2 / 16.0;
        least[bin] = std::min<double>(least[bin], k);
        most[bin] = std::max(most[bin], value);
    }
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, with_inputs({{"x", x}}, {.backend = backend}));
        simulation.prepare(2);
        simulation.step(2);
        CHECK(doubles_of(simulation.read("count")) == count);
        CHECK(doubles_of(simulation.read("sum")) == sum);
        CHECK(doubles_of(simulation.read("least")) == least);
        CHECK(doubles_of(simulation.read("most")) == most);
    }
}

TEST_CASE("an atomic returns the value before it, and reads see the state before the pass") {
    const Sketch sketch = sketch_of(R"(
        fields.won = { type = "int", shape = [301] }
        fields.tail = { type = "int", shape = [2] }
        fields.queue = { type = "double", shape = [200] }
        step = [{ map = "p.glsl", writes = ["won"], scatters = ["tail", "queue"] }])",
                                    {{"p.glsl", R"(void update() {
        if (cell % 2 == 1) queue.set(tail.add(0, 1), double(cell));
        next.won = int(tail.compare_swap(1, 0, 7) == 0) + 1000 * tail.at(0); })"}});
    Cells expected(200);
    for (int odd = 0; odd < 150; ++odd) expected[50 + odd] = 2 * odd + 1;
    for (const Backend backend : all_backends) {
        SketchRun simulation(device(), sketch, {.backend = backend});
        simulation.step(1);
        Cells queue = doubles_of(simulation.read("queue"));
        std::ranges::sort(queue);
        CHECK(queue == expected);
        const Cells won = doubles_of(simulation.read("won"));
        CHECK(std::accumulate(won.begin(), won.end(), 0.0) == 1);
    }
}

TEST_CASE("a scatter outside the grid wraps or is dropped, and never changes an input") {
    const Sketch sketch =
        sketch_of(R"(
        fields.n = { type = "int", shape = [2, 3], boundary = { x = "wrap", y = 0 } }
        init = [{ map = "p.glsl", over = [8], scatters = ["n"] }])",
                  {{"p.glsl", "void update() { n.add(cell - 4, cell / 2 - 1, cell); }"}});
    const HostArray given({2, 3}, std::vector<int32_t>{1, 2, 3, 4, 5, 6});
    for (const Backend backend : all_backends) {
        CHECK(doubles_of(SketchRun(device(), sketch, {.backend = backend}).read("n")) ==
              Cells{0, 2, 3, 4, 5, 0});
        SketchRun started(device(), sketch, with_inputs({{"n", given}}, {.backend = backend}));
        CHECK(same_bits(started.read("n"), given));
    }
}

TEST_CASE("a scatter that cannot work is refused") {
    const auto error_in = [](const std::string& keys, const std::string& statement) {
        return error_of([&] {
            SketchRun(device(), sketch_of(R"(fields.u = { type = "float", shape = [4] }
                fields.d = { type = "double", shape = [4] }
                step = [{ map = "p.glsl", )" + keys +
                                              " }]",
                                          {{"p.glsl", "void update() { " + statement + "; }"}}));
        });
    };
    CHECK_THAT(error_in(R"(writes = ["u"])", "next.u = u; d.set(0, 1.0lf)"),
               mentions("not in this pass's scatters"));
    CHECK_THAT(error_in(R"(scatters = ["u"])", "u.add(0, 1.0)"), mentions("names its grid"));
    CHECK_THAT(error_in(R"(scatters = ["u"], writes = ["u"])", ""), mentions("not both"));
    CHECK_THAT(error_in(R"(scatters = ["u"], over = "u")", "u.add(0, 1, 2, 3)"),
               mentions("p.glsl:1: error: "));
}
