#include "cli/reports.hpp"
#include "cli/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("a frame pattern saves the first step, every Nth and the last") {
    const Workspace here;
    write_halving_sketch(here);
    report_of(here, {"run", "halve", "--steps", "5", "--every", "2", "--out", "u=u_%03d.npy",
                     "--image", "%d.png", "--out", "u=100%.npy"});
    for (int step = 0; step <= 5; ++step) {
        const bool saved = step % 2 == 0 || step == 5;
        const auto file = here / ("u_00" + std::to_string(step) + ".npy");
        CHECK(exists(here / (std::to_string(step) + ".png")) == saved);
        REQUIRE(exists(file) == saved);
        if (saved) CHECK(numbers_in(file) == Numbers(3, std::ldexp(1.0, -step)));
    }
    CHECK(numbers_in(here / "100%.npy") == Numbers(3, 1.0 / 32));
}

TEST_CASE("a run that blows up keeps its good frames, and saves no other") {
    const Workspace here;
    write_halving_sketch(here);
    const Outcome outcome = here.runnel({"run", "halve", "--steps", "5", "--every", "1", "--set",
                                         "factor=1e15", "--out", "u=%d.npy"});
    CHECK(outcome.status == 1);
    CHECK(exists(here / "2.npy"));
    CHECK_FALSE(exists(here / "3.npy"));
}

TEST_CASE("the physics benchmarks pass their checks") {
    const Workspace here;
    CHECK_FALSE(report_of(here, {"bench", "lbm3d", "--size", "8"}).at("results").empty());
    CHECK_FALSE(report_of(here, {"bench", "lennard-jones", "--size", "256"}).at("results").empty());
}
