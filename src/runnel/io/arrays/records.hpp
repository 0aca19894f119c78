#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "runnel/core/host_array.hpp"

namespace runnel {

/// A table of results with a header: columns of text, and then columns of numbers.
struct Records {
    std::vector<std::string> text_names;
    std::function<std::string(int64_t row, size_t column)> text;
    std::vector<std::string> number_names;
    /// Rows by columns.
    HostArray numbers;
};

/// Writes a header and the rows. Text that a spreadsheet would run as a formula gets a leading `'`.
void write_records(std::ostream& output, const Records& records, char separator);

}  // namespace runnel
