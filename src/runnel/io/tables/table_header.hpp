#pragma once

#include <span>

#include "runnel/io/tables/table_sample.hpp"

// These functions tell a table's header from its first row of data. They throw if both readings are
// likely.

namespace runnel {

/// Whether the numbers in the first of `rows` name the columns, as in "country,2023,2024".
bool has_numbers_as_names(std::span<const SampleRow> rows);

/// Whether the first of `rows` is a header with no name for the row names, as R writes it.
bool lacks_name_of_row_names(std::span<const SampleRow> rows, int64_t columns, char separator);

/// Classifies the rows above the data, by the columns in which a `model` data row has numbers.
class NumberColumns {
public:
    NumberColumns(std::istream& input, const Sample& sample, const SampleRow& model);

    /// Whether the row at `index` is data that lacks all its values, as "a,<0.1,n.a." is.
    bool is_row_without_values(size_t index) const;
    /// Whether the row at `index` gives the units of a header just above it.
    bool is_row_of_units(size_t index) const;

private:
    /// The row's cells in the columns of numbers, without the empty ones.
    std::vector<std::string> cells_of(const SampleRow& sampled) const;

    std::istream& input_;
    const Sample& sample_;
    const SampleRow& model_;
};

}  // namespace runnel
