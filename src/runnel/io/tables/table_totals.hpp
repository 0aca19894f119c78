#pragma once

#include <array>
#include <optional>
#include <string>

#include "runnel/io/tables/table_rows.hpp"

namespace runnel {

/// Watches a table's data for a row that sums up the others, by its label and by its values.
class TotalFinder {
public:
    struct Total {
        int64_t line = 0;
        std::string label;
        /// The row's values confirm what its label says.
        bool is_certain = false;
    };

    void add(const Cell& cell);
    /// Ends a row. Throws if the row before it was a total, since totals come last.
    void end_row(const Row& row);
    /// The last row, if it is a total. Throws if it looks like one but that is not certain.
    std::optional<Total> finish() const;

private:
    /// Only this many columns are summed, which is evidence enough.
    static constexpr size_t max_columns = 32;

    /// How many numbers of this row are within `tolerance` of `scale` times the sum above them.
    int64_t count_matches(double scale, double tolerance) const;
    std::optional<Total> judge_row(int64_t line) const;

    int64_t rows_above_ = 0;
    std::array<double, max_columns> sums_{};
    /// How many numbers other than 0 each sum has.
    std::array<int64_t, max_columns> terms_{};
    std::optional<Total> total_;
    /// The last row, if its values are the sums but its label does not say so.
    std::optional<Total> unnamed_total_;
    bool has_labels_ = false;

    /// These describe the row that is being read.
    std::vector<std::pair<int64_t, double>> numbers_;
    std::string label_;
    bool starts_with_label_ = false;
    int64_t first_column_ = -1;
};

}  // namespace runnel
