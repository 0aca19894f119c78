#include "runnel/sketch/state/faults.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

struct FaultRecord {
    /// Counted from 1; 0 means that nothing went wrong.
    int32_t kernel;
    int32_t line;
    int32_t step;
    std::array<int32_t, 3> cell;
    std::array<int32_t, 3> offset;
};

constexpr int32_t loop_cut_short = -1;
constexpr int line_bits = 20;

/// What the cell did, as the end of a sentence.
std::string describe_fault(const FaultRecord& record, const Faults::Suspect& suspect) {
    if (record.line < 0) {
        return format_text("reads item {} of an array of {}", record.offset[0], record.offset[1]);
    }
    if (const int scatter = record.line >> line_bits; scatter > 0) {
        const Field& field = *suspect.scattered.at(scatter - 1);
        return format_text(
            "scatters to {} of '{}', which is {}. Keep the place inside, or give '{}' a boundary: "
            "\"wrap\" brings it round, and any other drops it",
            describe_cell(record.offset, field.grid().rank), field.name(),
            describe(field.grid().shape()), field.name());
    }
    return format_text("reads offset {}, beyond the radius of {} that '{}' has",
                       describe_cell(record.offset, suspect.rank), suspect.radius, suspect.name);
}

}  // namespace

std::string describe_cell(const std::array<int32_t, 3>& cell, int rank) {
    return format_text("({})", fmt::join(cell.begin(), cell.begin() + rank, ", "));
}

Faults::Faults(Device& device, int64_t note_words)
    : device_(&device),
      record_(
          device.allocate(DType::int32, {std::max<int64_t>(note_words, sizeof(FaultRecord) / 4)})) {
    fill_with_zeros(record_);
}

Arguments Faults::watch(Suspect suspect) {
    suspects_.push_back(std::move(suspect));
    return {{"rn_faults", writes(record_)}, {"rn_kernel", suspects_.size()}, {"rn_two", 2}};
}

void Faults::check() {
    device_->finish();
    FaultRecord record{};
    buffer_of(record_).read(0, std::as_writable_bytes(std::span(&record, 1)));
    if (record.kernel == 0) return;

    const Suspect& suspect = suspects_.at(record.kernel - 1);
    if (record.line == loop_cut_short) {
        throw_run_error(
            "{}:{}: error: a loop in '{}' was cut short at step {}: this driver stops a shader's "
            "loops after {} passes in all. Spread the work over a repeat, or use a GPU or Mesa 25",
            suspect.origin.file, suspect.origin.line, suspect.name, record.step,
            gl::capped_loop_passes);
    }
    const SourceLine* line = suspect.kernel.shader().line(
        record.line < 0 ? loop_cut_short - record.line : record.line % (1 << line_bits));
    const std::string problem =
        format_text("at step {}, cell {} {}", record.step, describe_cell(record.cell, suspect.rank),
                    describe_fault(record, suspect));
    throw CheckFailure(
        error_at(line != nullptr ? *line : SourceLine{.origin = suspect.origin}, problem),
        suspect.field, record.cell);
}

}  // namespace runnel
