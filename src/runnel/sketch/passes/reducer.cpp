#include "runnel/sketch/passes/reducer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/sketch/passes/number_kernels.hpp"
#include "runnel/sketch/state/live_rows.hpp"

namespace runnel {
namespace {

double combine(Reduction reduction, std::span<const double> partials, int64_t cells) {
    const double sum = std::accumulate(partials.begin(), partials.end(), 0.0);
    if (reduction == Reduction::sum) return sum;
    if (cells == 0 || std::ranges::any_of(partials, [](double x) { return std::isnan(x); })) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (reduction == Reduction::mean) return sum / static_cast<double>(cells);
    return reduction == Reduction::min ? std::ranges::min(partials) : std::ranges::max(partials);
}

}  // namespace

Reducer::Reducer(State& state, MetricPlan plan)
    : state_(state),
      plan_(std::move(plan)),
      kernel_(state, plan_.bound, plan_.kernel),
      partials_(
          state.device.allocate(DType::float64, {plan_.partials * std::ssize(state.members)})) {}

void Reducer::reduce() {
    Arguments arguments = scope_arguments(state_, plan_.bound.scope);
    arguments.push_back({"rn_partials", writes(partials_)});
    arguments.push_back({"rn_partial_count", plan_.partials});
    kernel_.run({.step = state_.step}, arguments);
}

std::vector<double> Reducer::measure() {
    reduce();
    const HostArray partials = download(state_.device, partials_);
    std::vector<double> values(state_.members.size());
    const std::string& population = plan_.bound.population;
    const std::vector<int32_t> alive =
        population.empty() ? std::vector<int32_t>{} : live_counts(state_, population);
    for (size_t member = 0; member < values.size(); ++member) {
        values[member] =
            combine(plan_.reduction,
                    partials.values<double>().subspan(member * plan_.partials, plan_.partials),
                    alive.empty() ? plan_.bound.grid.cells() : alive[member]);
    }
    return values;
}

void Reducer::measure_into(int slot) {
    reduce();
    finish_metric(state_, plan_, partials_, slot);
}

}  // namespace runnel
