#include "cli/metrics_log.hpp"

#include "runnel/core/fail.hpp"

namespace runnel::cli {

MetricsLog::MetricsLog(std::filesystem::path path, const Sketch& sketch)
    : path_(std::move(path)), separator_(table_separator(path_)), text_("step") {
    if (sketch.metrics.empty()) refuse("--metrics: this sketch has no [metrics]");
    check_writable(path_);
    // The names are identifiers, so none needs quoting or can start a spreadsheet formula.
    for (const MetricSpec& metric : sketch.metrics) text_ += separator_ + metric.name;
    text_ += '\n';
}

void MetricsLog::add_row(SketchRun& simulation) {
    text_ += std::to_string(simulation.step_index());
    for (const MetricSpec& metric : simulation.sketch().metrics) {
        text_ += format_text("{}{}", separator_, simulation.metric(metric.name));
    }
    text_ += '\n';
}

PendingFile MetricsLog::stage() const {
    return {path_, [this](std::ostream& output) { output << text_; }};
}

}  // namespace runnel::cli
