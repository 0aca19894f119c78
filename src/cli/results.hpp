#pragma once

#include "cli/commands.hpp"

namespace runnel::cli {

/// One array that `op` or `eval` made.
struct Result {
    std::string name;
    Array array;
    /// The files to save the array in; there may be none.
    std::vector<std::string> files;
    /// An input was a 16-bit picture, so a PNG result gets 16 bits too.
    bool prefers_16_bits = false;
};

/// Saves the results, all or none, and reports them. A scalar's value is printed too.
void report_results(Device& device, const std::string& op, const std::string& form, double seconds,
                    const std::vector<Result>& results, const SharedOptions& shared);
/// Saves and reports a table. A file that is not a table gets only the numeric columns.
void report_table(Device& device, const Op& op, double seconds, const Records& records,
                  const std::vector<std::string>& files, const SharedOptions& shared);

}  // namespace runnel::cli
