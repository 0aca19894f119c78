#include "cli/stop_condition.hpp"

#include <cmath>

#include "runnel/core/named.hpp"

namespace runnel::cli {

StopCondition::StopCondition(const std::string& text, const Sketch& sketch)
    : formula_(Formula::parse(text)) {
    std::vector<std::string> known = names_of(sketch.metrics);
    for (const ParamSpec& param : sketch.params) known.push_back(param.name);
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
    for (const std::string& name : formula_.names()) {
        const bool is_metric = find_named(simulation.sketch().metrics, name) != nullptr;
        values_[name] = is_metric ? simulation.metric(name) : simulation.params().at(name);
        if (!std::isfinite(values_[name])) simulation.require_finite();
    }
    return evaluate(formula_, values_) != 0;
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
