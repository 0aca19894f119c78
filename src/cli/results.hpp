#pragma once

#include "cli/commands.hpp"

namespace runnel::cli {

/// One array that `op` or `eval` made.
struct Result {
    std::string name;
    Array array;
    /// Where it is saved; none if it is not.
    std::vector<std::string> files;
    /// An input was a picture of 16 bits, so a PNG gets as many.
    bool prefers_16_bits = false;
};

/// Saves the results, all or none, and reports them. A scalar's value is printed too.
void report_results(Device& device, const std::string& op, const std::string& form, double seconds,
                    const std::vector<Result>& results, const SharedOptions& shared);
/// The same for a table. A file of another kind gets its numbers alone.
void report_table(Device& device, const Op& op, double seconds, const Records& records,
                  const std::vector<std::string>& files, const SharedOptions& shared);

}  // namespace runnel::cli
