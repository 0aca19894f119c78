#include "runnel/sketch/faults.hpp"

#include <cstring>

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

std::string coordinates(const std::array<int32_t, 3>& values, int rank) {
    return format_text("({})", fmt::join(values.begin(), values.begin() + rank, ", "));
}

}  // namespace

Faults::Faults(Device& device)
    : device_(&device), record_(device.allocate(DType::int32, {sizeof(FaultRecord) / 4})) {
    fill_with_zeros(record_);
}

Arguments Faults::watch(Suspect suspect) {
    suspects_.push_back(std::move(suspect));
    return {{"rn_faults", writes(record_)}, {"rn_kernel", suspects_.size()}, {"rn_two", 2}};
}

void Faults::check() {
    device_->finish();
    FaultRecord record{};
    std::memcpy(&record, download(*device_, record_).bytes().data(), sizeof(record));
    if (record.kernel == 0) return;

    const Suspect& suspect = suspects_.at(record.kernel - 1);
    if (record.line == loop_cut_short) {
        fail(
            "{}:{}: error: a loop in '{}' was cut short at step {}: this driver stops a shader's "
            "loops after {} passes in all. Spread the work over a repeat, or use a GPU or Mesa 25",
            suspect.origin.file, suspect.origin.line, suspect.name, record.step,
            gl::capped_loop_passes);
    }
    const SourceLine* line = suspect.kernel.shader().line(record.line);
    throw RunError(error_at(
        line != nullptr ? *line : SourceLine{.origin = suspect.origin},
        format_text("at step {}, cell {} reads offset {}, beyond the radius of {} that '{}' has",
                    record.step, coordinates(record.cell, suspect.rank),
                    coordinates(record.offset, suspect.rank), suspect.radius, suspect.name)));
}

}  // namespace runnel
