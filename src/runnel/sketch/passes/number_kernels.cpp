#include "runnel/sketch/passes/number_kernels.hpp"

#include <cstring>
#include <limits>

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

/// The details that sketch/passes/advance_time.comp stores.
struct BadStep {
    double dt;
    int32_t step;
    int32_t member;
};

/// Launches one group for each member.
void launch_for_members(State& state, const Kernel& kernel, Arguments arguments) {
    const int64_t members = std::ssize(state.members);
    const size_t shared = arguments.size();
    for (const IndexRange& batch :
         split_evenly({0, members}, state.device.engine().limits().groups)) {
        arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(shared), arguments.end());
        std::ranges::move(state.numbers.value().arguments(batch.first),
                          std::back_inserter(arguments));
        kernel.dispatch({1, 1, batch.count}, arguments);
    }
}

}  // namespace

void finish_metric(State& state, const MetricPlan& plan, const Array& partials, int slot) {
    const auto cells = static_cast<double>(plan.bound.grid.cells());
    const double divisor = plan.reduction == Reduction::sum ? 1
                           : cells == 0 ? std::numeric_limits<double>::quiet_NaN()
                           : plan.reduction == Reduction::mean ? cells
                                                               : 1;
    const bool counts_live = !plan.bound.population.empty() && plan.reduction != Reduction::sum;
    const Kernel kernel = state.device.engine().kernel(
        "sketch/passes/finish_metric.comp", {{"COMBINE", combine_slot(plan.reduction)},
                                             {"WHOLE", flag(false)},
                                             {"SHUFFLELANES", "0"},
                                             {"LIVE", flag(counts_live)},
                                             {"MEAN", flag(plan.reduction == Reduction::mean)},
                                             {"MEMBERS", flag(true)}});
    Arguments arguments{{"rn_errors", writes(state.errors.record())},
                        {"rn_partials", reads(partials)},
                        {"rn_partial_count", partials.size() / std::ssize(state.members)},
                        {"rn_slot", slot},
                        {"rn_divisor", divisor}};
    if (counts_live) {
        arguments.push_back(
            {"rn_alive", reads(unpack(state.device, state.field(plan.bound.population).values()))});
    }
    launch_for_members(state, kernel, arguments);
}

FormulaKernel::FormulaKernel(State& state, const PlanInputs& inputs, const MetricSpec& metric)
    : state_(state),
      source_(generate_formula_shader(inputs, metric)),
      kernel_(state.device.engine().compile(source_.shader)) {}

void FormulaKernel::run() const {
    for (const std::string& name : source_.metrics) state_.measure(name);
    Arguments arguments{
        {"rn_errors", writes(state_.errors.record())}, {"rn_step", state_.step}, {"rn_zero", 0}};
    for (size_t index = 0; index < source_.givens.size(); ++index) {
        const Formula::Term& term = source_.givens[index];
        const double value = term.number ? *term.number
                             : state_.params.contains(term.text)
                                 ? state_.params.at(term.text)
                                 : state_.members.front().timeline.raw_time_at(state_.step);
        arguments.push_back({format_text("rn_given{}", index), value});
    }
    launch_for_members(state_, kernel_, std::move(arguments));
}

TimeAdvance::TimeAdvance(State& state)
    : state_(state),
      kernel_(state.device.engine().kernel("sketch/passes/advance_time.comp",
                                           {{"MEMBERS", flag(true)}})) {
    arguments_ = state.errors.watch([&state](const DeviceErrors::Details& details) {
        BadStep bad{};
        std::memcpy(&bad, details.data(), sizeof bad);
        const Origin& origin = state.sketch.time.value().origin;
        throw_run_error(
            "{}:{}: error: at step {}, dt is {}{}; it must be finite, and not negative. {}",
            origin.file, origin.line, bad.step, bad.dt, state.for_member(bad.member),
            std::isnan(bad.dt) ? "The run may have blown up"
                               : "min(...) and max(...) can bound it");
    });
    const NumberSlots& slots = state.numbers.value().slots();
    arguments_.push_back({"rn_time_slot", slots.of_metric("t").value()});
    arguments_.push_back({"rn_dt_slot", slots.of_metric("dt").value()});
}

void TimeAdvance::run() const {
    Arguments arguments = arguments_;
    arguments.push_back({"rn_step", state_.step});
    launch_for_members(state_, kernel_, std::move(arguments));
}

}  // namespace runnel
