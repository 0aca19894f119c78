#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("the ct and mri sketches converge on their phantom") {
    const auto [name, steps] = GENERATE(table<std::string, int>({{"ct", 100}, {"mri", 30}}));
    Simulation simulation(device(), load_builtin_sketch(name));
    simulation.step(2);
    CHECK(simulation.metric("psnr") < 20);
    simulation.step(steps);
    CHECK(simulation.metric("psnr") > 28);
}

TEST_CASE("no step of the kmeans sketch raises the inertia") {
    Simulation simulation(device(), load_builtin_sketch("kmeans"));
    std::vector<double> inertias;
    for (int step = 0; step < 40; ++step) {
        simulation.step(1);
        inertias.push_back(simulation.metric("inertia"));
    }
    CHECK(std::ranges::is_sorted(inertias, std::greater{}));
    CHECK(inertias.back() < inertias.front() / 2);
}
