#include "runnel/sketch/passes/reducer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

constexpr int threads = 256;
constexpr int cells_per_thread = 64;

int64_t groups_for(const Slab& slab, const Grid& grid) {
    return ceil_div(slab.rows * grid.row_cells(), int64_t{threads} * cells_per_thread);
}

int64_t groups_for(const std::vector<Slab>& slabs, const Grid& grid) {
    int64_t groups = 0;
    for (const Slab& slab : slabs) groups += groups_for(slab, grid);
    return groups;
}

KernelTemplate recipe_for(Reduction reduction, int radius) {
    return {.body = "sketch/passes/reduce.comp",
            .slots = {{"THREADS", std::to_string(threads)},
                      {"PERTHREAD", std::to_string(cells_per_thread)},
                      {"SUMS", flag(reduction == Reduction::sum || reduction == Reduction::mean)},
                      {"SEEKSMIN", reduction == Reduction::min ? "true" : "false"}},
            .halo = radius};
}

double combine(Reduction reduction, std::span<const double> partials, int64_t cells) {
    const double sum = std::accumulate(partials.begin(), partials.end(), 0.0);
    if (reduction == Reduction::sum) return sum;
    if (partials.empty() || std::ranges::any_of(partials, [](double x) { return std::isnan(x); })) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (reduction == Reduction::mean) return sum / static_cast<double>(cells);
    return reduction == Reduction::min ? std::ranges::min(partials) : std::ranges::max(partials);
}

}  // namespace

Reducer::Reducer(State& state, const MetricSpec& metric, uint32_t stream)
    : state_(state),
      reduction_(metric.reduction),
      routine_(bind_metric(state, metric, stream)),
      kernel_(state, routine_, recipe_for(reduction_, routine_.radius),
              [this](const Slab& slab, Arguments& arguments) {
                  arguments.push_back({"rn_first_partial", filled_});
                  filled_ += groups_for(slab, routine_.grid);
                  return groups_for(slab, routine_.grid);
              }),
      partials_(
          state.device.allocate(DType::float64, {groups_for(kernel_.slabs(), routine_.grid)})) {}

double Reducer::measure() {
    Arguments arguments = routine_.scope.arguments(state_);
    arguments.push_back({"rn_partials", writes(partials_)});
    filled_ = 0;
    kernel_.run({.step = state_.step}, std::move(arguments));
    const HostArray partials = download(state_.device, partials_);
    return combine(reduction_, partials.values<double>(), routine_.grid.cells());
}

}  // namespace runnel
