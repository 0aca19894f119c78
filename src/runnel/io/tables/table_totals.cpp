#include "runnel/io/tables/table_totals.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// A total may differ this much from the sum, since a spreadsheet adds more digits than it shows.
constexpr double rounded_total_tolerance = 0.01;
constexpr double exact_total_tolerance = 1e-9;

[[noreturn]] void refuse_total(const TotalFinder::Total& total) {
    throw_input_error(
        "line {}{} looks like a summary of other rows; start it with '# ' to leave it out, or if "
        "it is data, {}",
        total.line, total.label.empty() ? "" : format_text(" ('{:.40}')", total.label),
        total.label.empty() ? "move it up" : "give it another label");
}

}  // namespace

void TotalFinder::add(const Cell& cell) {
    const bool is_first = first_column_ < 0;
    if (is_first) first_column_ = cell.column;
    if (cell.kind == CellKind::number && cell.column < std::ssize(sums_)) {
        numbers_.emplace_back(cell.column, cell.value);
    } else if (cell.kind == CellKind::text && label_.empty()) {
        label_ = cell.text;
        starts_with_label_ = is_first;
    }
}

int64_t TotalFinder::count_matches(double scale, double tolerance) const {
    return std::ranges::count_if(numbers_, [&](const auto& number) {
        const double expected = scale * sums_.at(number.first);
        return std::abs(number.second - expected) < tolerance * std::abs(expected);
    });
}

std::optional<TotalFinder::Total> TotalFinder::judge_row(int64_t line) const {
    std::string name = lower_case(label_);
    std::erase_if(name, [](char c) { return c == ' ' || c == '-' || c == ':' || c == '*'; });
    const bool is_called_total =
        starts_with_label_ && listed("total totals grandtotal subtotal", name);
    // These are also labels of data, so the values must agree.
    const bool may_be_sum =
        name.find("total") != std::string::npos ||
        listed("sum summe somme suma gesamt insgesamt totaal all overall", name);
    const bool may_be_mean = listed("mean average avg", name);
    if (!may_be_sum && !may_be_mean) return std::nullopt;
    const double scale =
        may_be_mean ? 1.0 / static_cast<double>(std::max<int64_t>(rows_above_, 1)) : 1;
    const int64_t matches = count_matches(scale, rounded_total_tolerance);
    if (is_called_total) return Total{line, label_, matches > 0};
    if (rows_above_ < 2 || 2 * matches <= std::ssize(numbers_)) return std::nullopt;
    return Total{line, label_, starts_with_label_ && !may_be_mean};
}

void TotalFinder::end_row(const Row& row) {
    if (total_) refuse_total(*total_);
    if (!label_.empty()) total_ = judge_row(row.line);

    const auto has_many_terms = [&](const auto& number) { return terms_.at(number.first) > 2; };
    // Small integers add up by chance, so a row with a label of its own needs more evidence.
    const bool has_evidence =
        label_.empty() ? first_column_ > 0 && has_labels_ && rows_above_ > 1 && !numbers_.empty()
                       : starts_with_label_ && numbers_.size() > 1 &&
                             std::ranges::all_of(numbers_, has_many_terms);
    unnamed_total_.reset();
    if (has_evidence && count_matches(1, exact_total_tolerance) == std::ssize(numbers_))
        unnamed_total_ = Total{row.line};

    for (const auto& [column, value] : numbers_) {
        if (std::isnan(value) || value == 0) continue;
        sums_.at(column) += value;
        ++terms_.at(column);
    }
    ++rows_above_;
    has_labels_ |= !label_.empty();
    numbers_.clear();
    label_.clear();
    first_column_ = -1;
}

std::optional<TotalFinder::Total> TotalFinder::finish() const {
    if (rows_above_ == 1) return std::nullopt;
    if (total_ && !total_->is_certain) refuse_total(*total_);
    if (!total_ && unnamed_total_) refuse_total(*unnamed_total_);
    return total_;
}

}  // namespace runnel
