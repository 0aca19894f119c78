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
    // Which of 0 and -0 comes out would depend on how ranks group the cells.
    return 0.0 +
           (reduction == Reduction::min ? std::ranges::min(partials) : std::ranges::max(partials));
}

}  // namespace

Reducer::Reducer(State& state, MetricPlan plan)
    : state_(state),
      plan_(std::move(plan)),
      kernel_(state, plan_.bound, plan_.kernel),
      partials_(
          state.device.allocate(DType::float64, {plan_.partials * std::ssize(state.members)})) {
    if (plan_.bound.reads_remote_cells()) remote_.emplace(state, plan_.bound);
}

void Reducer::reduce() {
    Arguments arguments = scope_arguments(state_, plan_.bound.scope);
    state_.send_home(plan_.bound.order);
    arguments.push_back({"rn_partials", writes(partials_)});
    arguments.push_back({"rn_partial_count", plan_.partials});
    const auto run = [&](const Arguments& all) { kernel_.run({.step = state_.step}, all); };
    remote_ ? remote_->run(arguments, run) : run(arguments);
}

HostArray Reducer::all_partials() {
    HostArray own = download(state_.device, partials_);
    if (state_.ranks == nullptr) return own;
    if (!plan_.bound.partition.is_split()) {
        // Ranks decide by metrics, so they must have the same bits even from unlike devices.
        state_.ranks->broadcast(own.bytes(), 0);
        return own;
    }
    std::vector<double> sent(own.values<double>().begin(), own.values<double>().end());
    const bool is_sum = plan_.reduction == Reduction::sum || plan_.reduction == Reduction::mean;
    if (!is_sum && !sent.empty()) sent = {combine(plan_.reduction, sent, 1)};
    const std::vector<double> all = gather_lists<double>(*state_.ranks, sent);
    return {{std::ssize(all)}, all};
}

std::vector<double> Reducer::measure() {
    reduce();
    const HostArray partials = all_partials();
    std::vector<double> values(state_.members.size());
    const int64_t count = partials.size() / std::ssize(values);
    const std::string& population = plan_.bound.population;
    const std::vector<int32_t> alive =
        population.empty() ? std::vector<int32_t>{} : live_counts(state_, population);
    for (size_t member = 0; member < values.size(); ++member) {
        values[member] =
            combine(plan_.reduction, partials.values<double>().subspan(member * count, count),
                    alive.empty() ? plan_.bound.grid.cells() : alive[member]);
    }
    return values;
}

void Reducer::measure_into(int slot) {
    reduce();
    finish_metric(state_, plan_,
                  state_.ranks != nullptr ? upload(state_.device, all_partials()) : partials_,
                  slot);
}

}  // namespace runnel
