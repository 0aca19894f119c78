#include "cli/run/metrics_table.hpp"

#include <charconv>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel::cli {
namespace {

/// A column for each metric, or in an ensemble one for each of its members, such as `total[2]`.
std::string metrics_header(const SketchRun& simulation, char separator) {
    std::string header = "step";
    // The names are identifiers, so none needs quoting or can start a spreadsheet formula.
    for (const MetricSpec& metric : simulation.sketch().metrics) {
        for (int64_t member = 0; member < simulation.members(); ++member)
            header += separator + metric.name +
                      (simulation.sweep().empty() ? "" : format_text("[{}]", member));
    }
    return header + '\n';
}

std::vector<double> metrics_row(SketchRun& simulation) {
    std::vector<double> row;
    for (const MetricSpec& metric : simulation.sketch().metrics)
        std::ranges::copy(simulation.member_metrics(metric.name), std::back_inserter(row));
    return row;
}

std::optional<int64_t> skip_metrics_row(std::istream& input) {
    std::string row;
    int64_t step = 0;
    if (!std::getline(input, row).good() ||
        std::from_chars(row.data(), row.data() + row.size(), step).ec != std::errc()) {
        return std::nullopt;
    }
    return step;
}

}  // namespace

void check_metrics_output(const std::filesystem::path& path, const Sketch& sketch) {
    table_separator(path);
    if (sketch.metrics.empty()) throw_input_error("--metrics: this sketch has no [metrics]");
    check_writable(path);
}

MetricsTable::MetricsTable(const std::filesystem::path& path, const SketchRun& simulation)
    : StepLog(path, metrics_header(simulation, table_separator(path)), skip_metrics_row,
              simulation.ranks()),
      separator_(table_separator(path)) {}

void MetricsTable::resume_at(SketchRun& simulation, bool is_changed) {
    if (is_changed) return resume(simulation.step_index(), nullptr);
    const std::vector<double> metrics = metrics_row(simulation);
    resume(simulation.step_index(),
           [&](const std::string& row) { return describes(row, metrics); });
}

bool MetricsTable::describes(const std::string& row, const std::vector<double>& metrics) const {
    constexpr double tolerance = 1e-4;
    const std::vector<std::string_view> cells = split(trim(row), separator_);
    if (cells.size() != 1 + metrics.size()) return false;
    size_t different = 0;
    for (size_t index = 0; index < metrics.size(); ++index) {
        const double value = metrics[index];
        const double saved = parse_number(cells[1 + index]).value_or(value);
        if (std::abs(saved - value) > tolerance * std::abs(value)) ++different;
    }
    return 2 * different < metrics.size();
}

void MetricsTable::add_row(SketchRun& simulation, StabilityWatch& watch) {
    const int64_t step = simulation.step_index();
    if (!wants(step)) return;
    std::string row = std::to_string(step);
    for (const double value : metrics_row(simulation)) {
        if (!std::isfinite(value)) watch.check();
        row += format_text("{}{}", separator_, value);
    }
    add(step, row + '\n');
}

}  // namespace runnel::cli
