#include "runnel/sketch/faults.hpp"

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/debug_notes.hpp"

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

}  // namespace

std::string describe_cell(const std::array<int32_t, 3>& cell, int rank) {
    return format_text("({})", fmt::join(cell.begin(), cell.begin() + rank, ", "));
}

Faults::Faults(Device& device, bool debug)
    : device_(&device),
      record_(device.allocate(DType::int32,
                              {debug ? debug_record_words() : int64_t{sizeof(FaultRecord) / 4}})) {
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
        fail(
            "{}:{}: error: a loop in '{}' was cut short at step {}: this driver stops a shader's "
            "loops after {} passes in all. Spread the work over a repeat, or use a GPU or Mesa 25",
            suspect.origin.file, suspect.origin.line, suspect.name, record.step,
            gl::capped_loop_passes);
    }
    const bool in_array = record.line < 0;
    const SourceLine* line =
        suspect.kernel.shader().line(in_array ? loop_cut_short - record.line : record.line);
    const std::string read =
        in_array
            ? format_text("item {} of an array of {}", record.offset[0], record.offset[1])
            : format_text("offset {}, beyond the radius of {} that '{}' has",
                          describe_cell(record.offset, suspect.rank), suspect.radius, suspect.name);
    const std::string problem = format_text("at step {}, cell {} reads {}", record.step,
                                            describe_cell(record.cell, suspect.rank), read);
    throw CheckFailure(
        error_at(line != nullptr ? *line : SourceLine{.origin = suspect.origin}, problem),
        suspect.field, record.cell);
}

}  // namespace runnel
