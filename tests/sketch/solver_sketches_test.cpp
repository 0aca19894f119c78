#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("the ct and mri sketches converge on their phantom") {
    const auto [name, steps] = GENERATE(table<std::string, int>({{"ct", 100}, {"mri", 30}}));
    SketchRun simulation(device(), load_builtin_sketch(name));
    CHECK(simulation.metric("psnr") < 20);
    simulation.step(steps + 2);
    CHECK(simulation.metric("psnr") > 28);
}

TEST_CASE("the kmeans sketch lowers the inertia, until each centre is the mean of its points") {
    SketchRun simulation(device(), load_builtin_sketch("kmeans"));
    std::vector<double> inertias;
    for (int step = 0; step < 40; ++step) {
        simulation.step(1);
        inertias.push_back(simulation.metric("inertia"));
    }
    CHECK(std::ranges::is_sorted(inertias, std::greater{}));

    simulation.set_param("pace", "1");
    simulation.step(100);
    const std::vector<double> points = doubles_of(simulation.read("points"));
    const std::vector<double> centers = doubles_of(simulation.read("centers"));
    // Its points' offsets from it, summed.
    std::vector<double> pulls(centers.size());
    for (size_t point = 0; point < points.size(); point += 2) {
        const auto distance = [&](size_t center) {
            return std::hypot(points[point] - centers[center],
                              points[point + 1] - centers[center + 1]);
        };
        size_t nearest = 0;
        for (size_t center = 0; center < centers.size(); center += 2) {
            if (distance(center) < distance(nearest)) nearest = center;
        }
        for (const size_t axis : {0, 1})
            pulls[nearest + axis] += points[point + axis] - centers[nearest + axis];
    }
    for (const double pull : pulls) CHECK(std::abs(pull) < 0.01);
}
