#include "runnel/solvers/angles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace runnel {
namespace {

/// A wider gap is a missing wedge. Filling it from the angles at its edges would draw streaks.
constexpr double widest_gap = 10;
/// Angles closer than this are the same direction, up to rounding.
constexpr double narrowest_gap = 1e-3;

}  // namespace

bool are_radians(std::span<const double> degrees) {
    const auto [low, high] = std::ranges::minmax(degrees);
    const double turn = 2.002 * std::numbers::pi;
    return low < high && low >= -turn && high <= turn && high - low <= turn &&
           std::ranges::any_of(degrees, [](double angle) { return angle != std::round(angle); });
}

std::vector<float> angle_weights(std::span<const double> degrees) {
    // Opposite rays see the same projection. Those just short of 180 join those at 0.
    const auto direction = [&](size_t at) {
        return degrees[at] - 180 * std::floor((degrees[at] + narrowest_gap) / 180);
    };
    const size_t count = degrees.size();
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, direction);
    std::vector<double> gaps_after(count);
    for (size_t at = 0; at < count; ++at) {
        const double next = at + 1 < count ? direction(order[at + 1]) : direction(order[0]) + 180;
        gaps_after[at] = std::min(next - direction(order[at]), widest_gap);
    }
    const double mean_gap =
        std::accumulate(gaps_after.begin(), gaps_after.end(), 0.0) / static_cast<double>(count);

    // An angle stands for half of the gap on each side. Repeats share that evenly.
    std::vector<float> weights(count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double width = 0;
        do {
            width += (gaps_after[(end + count - 1) % count] + gaps_after[end]) / 2;
            ++end;
        } while (end < count && direction(order[end]) - direction(order[first]) < narrowest_gap);
        for (size_t at = first; at < end; ++at)
            weights[order[at]] =
                static_cast<float>(width / static_cast<double>(end - first) / mean_gap);
    }
    return weights;
}

}  // namespace runnel
