// Each Stencil here restates a sketch of assets/selftest, for the host to step in doubles.

#include <array>
#include <cmath>

#include "selftest/answers.hpp"
#include "selftest/check.hpp"
#include "selftest/sketches.hpp"

namespace runnel::selftest {
namespace {

/// `fixed` has `fixed_value` before the first cell, and clamps after the last.
enum class Edge { wrap, mirror, fixed };
constexpr double fixed_value = 1.5;

/// x comes first.
using Triple = std::array<int64_t, 3>;

struct Tap {
    Triple offset;
    double weight;
};

/// A weighted mean of each cell's neighbours.
struct Stencil {
    std::string sketch;
    std::array<Edge, 3> edges;
    std::vector<Tap> taps;
    DType dtype = DType::float32;
};

Stencil plane_stencil(const std::string& sketch = "plane", DType dtype = DType::float32) {
    return {sketch,
            {Edge::fixed, Edge::wrap},
            {{{0, 0}, 29}, {{-1, 0}, 13}, {{1, 0}, 3}, {{0, -1}, 7}, {{0, 1}, 11}, {{1, -1}, 1}},
            dtype};
}

Stencil volume_stencil() {
    return {"volume",
            {Edge::wrap, Edge::fixed, Edge::mirror},
            {{{0, 0, 0}, 23},
             {{-1, 0, 0}, 13},
             {{1, 0, 0}, 3},
             {{0, -1, 0}, 7},
             {{0, 1, 0}, 11},
             {{0, 0, -1}, 2},
             {{0, 0, 1}, 5}}};
}

Stencil wide_stencil() {
    Stencil stencil{"wide", {Edge::mirror, Edge::fixed}};
    for (int tap = 0; tap < 121; ++tap)
        stencil.taps.push_back({{tap % 11 - 5, tap / 11 - 5}, tap + 1.0});
    return stencil;
}

/// The index that stands for `index` on an axis of this length; -1 for the fixed value.
int64_t within(Edge edge, int64_t index, int64_t length) {
    if (index >= 0 && index < length) return index;
    if (edge == Edge::wrap) return (index + length) % length;
    if (edge == Edge::mirror) return index < 0 ? -1 - index : 2 * length - 1 - index;
    return index < 0 ? -1 : length - 1;
}

void step_on_host(const Stencil& stencil, const Triple& size, const Doubles& from, Doubles& to) {
    const auto [width, height, depth] = size;
    double total_weight = 0;
    for (const Tap& tap : stencil.taps) total_weight += tap.weight;
    for (int64_t row = 0; row < height * depth; ++row) {
        const std::span<double> sums = std::span(to).subspan(row * width, width);
        std::ranges::fill(sums, 0);
        for (const Tap& tap : stencil.taps) {
            const int64_t y = within(stencil.edges[1], row % height + tap.offset[1], height);
            const int64_t z = within(stencil.edges[2], row / height + tap.offset[2], depth);
            const double share = tap.weight / total_weight;
            for (int64_t column = 0; column < width; ++column) {
                const int64_t x = within(stencil.edges[0], column + tap.offset[0], width);
                const bool is_fixed = (x | y | z) < 0;
                sums[column] +=
                    share * (is_fixed ? fixed_value : from[(z * height + y) * width + x]);
            }
        }
    }
}

/// Rounds values between 1 and 2 to the nearest half-precision numbers.
template <typename T>
void round_to_halves(std::span<T> values) {
    for (T& value : values) value = std::nearbyint(value * 1024) / 1024;
}

Finding run_stencil(Device& device, const Stencil& stencil, const Shape& shape,
                    const RunOptions& options) {
    // With halves, the sums have so few digits that they are exact until they are stored.
    const bool has_halves = options.params.contains("storage");
    HostArray start = sample(stencil.dtype, shape, 1, 2);
    if (has_halves) round_to_halves(start.values<float>());
    Doubles expected = doubles_of(start);

    SketchRun run = start_sketch(device, stencil.sketch, {{"u", start}}, options);
    // Two launches show that one reads what the other wrote, and compile no shallower kernel.
    const int steps = 2 * steps_per_launch(run);
    run.step(steps);
    const Doubles found = doubles_of(run.read("u"));

    Triple size{1, 1, 1};
    std::ranges::reverse_copy(shape, size.begin());
    Doubles next(expected.size());
    for (int step = 0; step < steps; ++step) {
        step_on_host(stencil, size, expected, next);
        if (has_halves) round_to_halves<double>(next);
        expected.swap(next);
    }
    return {describe_step(run),
            has_halves ? mismatches(found, expected) : relative_error(found, expected)};
}

}  // namespace

// The sizes are just past those from which a GPU takes each form, and fill no whole strips or
// tiles. Vector kernels want a width that is a multiple of 4, and halves an even one.
Checks stencil_checks() {
    const auto on = [](const Stencil& stencil, const Shape& shape, const RunOptions& options = {}) {
        return [=](Device& device) { return run_stencil(device, stencil, shape, options); };
    };
    constexpr Measure relative = Measure::relative;
    const RunOptions unfused{.tuning = {.depth = 0}};
    const RunOptions halves{.params = {{"storage", "half"}}};
    const Stencil plane = plane_stencil();
    return {
        {"stencil-compute", relative, 1e-5, on(plane, {203, 301}, {.backend = Backend::compute})},
        {"stencil-fragment", relative, 1e-5, on(plane, {203, 301}, {.backend = Backend::fragment})},
        {"stencil-2d", relative, 1e-5, on(plane, {203, 301})},
        {"stencil-2d-large", relative, 1e-5, on(plane, {2039, 2063})},
        {"stencil-2d-unfused", relative, 1e-5, on(plane, {517, 1028}, unfused)},
        {"stencil-3d", relative, 1e-5, on(volume_stencil(), {67, 83, 101})},
        {"stencil-3d-unfused", relative, 1e-5, on(volume_stencil(), {67, 83, 100}, unfused)},
        {"stencil-wide", relative, 1e-5, on(wide_stencil(), {331, 401})},
        {"stencil-half", Measure::mismatches, 0, on(plane, {517, 1030}, halves)},
        {"stencil-64", relative, 1e-14, on(plane_stencil("doubles", DType::float64), {203, 301})},
    };
}

}  // namespace runnel::selftest
