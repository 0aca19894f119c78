#include "runnel/sketch/state/faults.hpp"

#include <bit>

#include "runnel/core/fail.hpp"
#include "runnel/sketch/model/debug_log.hpp"

namespace runnel {
namespace {

/// The details that sketch/codegen/faults.glsl stores. It explains how `line` is encoded.
struct FaultRecord {
    int32_t line;
    int32_t step;
    std::array<int32_t, 3> cell;
    std::array<int32_t, 3> offset;
};

constexpr int32_t loop_cut_short = -1;
constexpr int line_bits = 20;

/// Says what the cell did wrong, as the end of a sentence.
std::string describe_fault(const FaultRecord& record, const FaultSite& site) {
    if (record.line < 0) {
        return format_text("reads item {} of an array of {}", record.offset[0], record.offset[1]);
    }
    const int number = record.line >> line_bits;
    if (number > 0 && site.parts.empty()) {
        const auto& [name, grid] = site.scattered.at(number - 1);
        return format_text(
            "scatters to {} of '{}', which is {}. Keep the place inside, or give '{}' a boundary: "
            "\"wrap\" brings it round, and any other drops it",
            describe_cell(record.offset, grid.rank), name, describe(grid.shape()), name);
    }
    const auto [name, radius] =
        site.parts.empty() ? std::pair(site.name, site.radius) : site.parts.at(number);
    return format_text("reads offset {}, beyond the radius of {} that '{}' has",
                       describe_cell(record.offset, site.rank), radius, name);
}

[[noreturn]] void throw_fault(const FaultRecord& record, const FaultSite& site) {
    if (record.line == loop_cut_short) {
        throw_run_error(
            "{}:{}: error: a loop in '{}' was cut short at step {}: this driver stops a shader's "
            "loops after {} passes in all. Spread the work over a repeat, or use a GPU or Mesa 25",
            site.origin.file, site.origin.line, site.name, record.step, gl::capped_loop_passes);
    }
    const SourceLine* line = site.kernel.shader().line(
        record.line < 0 ? loop_cut_short - record.line : record.line % (1 << line_bits));
    const std::string problem =
        format_text("at step {}, cell {} {}", record.step, describe_cell(record.cell, site.rank),
                    describe_fault(record, site));
    throw CheckFailure(
        error_at(line != nullptr ? *line : SourceLine{.origin = site.origin}, problem), site.field,
        record.cell);
}

}  // namespace

std::string describe_cell(const std::array<int32_t, 3>& cell, int rank) {
    return format_text("({})", fmt::join(cell.begin(), cell.begin() + rank, ", "));
}

Arguments watch_faults(DeviceErrors& errors, FaultSite site) {
    Arguments arguments =
        errors.watch([site = std::move(site)](const DeviceErrors::Details& details) {
            throw_fault(std::bit_cast<FaultRecord>(details), site);
        });
    arguments.push_back({"rn_two", 2});
    return arguments;
}

}  // namespace runnel
