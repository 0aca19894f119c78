#include "cli/run/stop_condition.hpp"

#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel::cli {

StopCondition::StopCondition(const std::string& text, const Sketch& sketch)
    : formula_(Formula::parse(text)) {
    const std::vector<std::string> known =
        concatenated(names_of(sketch.metrics), visible_param_names(sketch));
    for (const std::string& name : formula_.names()) {
        if (std::ranges::count(known, name) == 0) {
            throw_input_error("--until: {}", unknown("metric or param", name, known));
        }
    }
    if (!formula_.is_condition()) {
        throw_input_error("--until: '{}' is not a comparison, such as 'residual < 1e-6'", text);
    }
}

bool StopCondition::holds(SketchRun& simulation) {
    std::map<std::string, std::vector<double>> metrics;
    for (const std::string& name : formula_.names()) {
        if (find_named(simulation.sketch().metrics, name) != nullptr)
            metrics[name] = simulation.member_metrics(name);
    }
    for (int64_t member = 0; member < simulation.members(); ++member) {
        for (const std::string& name : formula_.names()) {
            values_[name] = metrics.contains(name) ? metrics.at(name)[member]
                                                   : simulation.member_params(member).at(name);
            if (!std::isfinite(values_[name])) simulation.require_finite();
        }
        if (evaluate(formula_, values_) == 0) return false;
    }
    return true;
}

int64_t StopCondition::steps_ahead(const SketchRun& simulation, int64_t max_steps) const {
    const Sketch& sketch = simulation.sketch();
    const auto is_known = [&](const std::string& name) {
        const MetricSpec* metric = find_named(sketch.metrics, name);
        return metric == nullptr || (metric->is_time && !sketch.has_adaptive_step());
    };
    if (!std::ranges::all_of(formula_.names(), is_known)) return 1;
    const auto holds_at = [&](int64_t step) {
        for (int64_t member = 0; member < simulation.members(); ++member) {
            const ParamValues& params = simulation.member_params(member);
            const auto value_of = [&](const std::string& name) {
                return params.contains(name) ? params.at(name) : simulation.time_at(step, member);
            };
            if (formula_.evaluate(value_of) == 0) return false;
        }
        return true;
    };
    int64_t steps = 1;
    while (steps < max_steps && !holds_at(simulation.step_index() + steps)) ++steps;
    return steps;
}

std::string StopCondition::last_values() const {
    std::vector<std::string> parts;
    parts.reserve(values_.size());
    for (const auto& [name, value] : values_) {
        parts.push_back(format_text("{} = {:.6g}", name, value));
    }
    return format_text("{}", fmt::join(parts, ", "));
}

}  // namespace runnel::cli
