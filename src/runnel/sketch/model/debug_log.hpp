#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "runnel/core/error.hpp"

namespace runnel {

/// The most lines that one run of a pass can print.
constexpr int64_t max_printed_lines = 10'000;

/// Where a simulation's `printf` lines go. Its owner takes them out.
struct DebugLog {
    /// "file:line: step 3, cell (1, 2): text", by pass and then by cell.
    std::vector<std::string> lines;
    /// How many more lines the log takes. Further ones are only counted, in `dropped`.
    int64_t room = max_printed_lines;
    int64_t dropped = 0;
};

/// A check that failed at one cell.
class CheckFailure : public RunError {
public:
    CheckFailure(const std::string& message, std::string field_name, std::array<int32_t, 3> place)
        : RunError(message), field(std::move(field_name)), cell(place) {}

    /// A field in which the viewer can show the cell; empty if there is none.
    std::string field;
    /// x first.
    std::array<int32_t, 3> cell;
};

}  // namespace runnel
