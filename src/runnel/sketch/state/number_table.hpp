#pragma once

#include "runnel/compute/device_errors.hpp"
#include "runnel/sketch/binding/number_slots.hpp"
#include "runnel/sketch/model/timeline.hpp"

namespace runnel {

/// What one member of an ensemble, or a plain run, has for itself besides its fields.
struct RunMember {
    ParamValues params;
    uint64_t seed = 0;
    Timeline timeline;
};

/// The numbers that kernels read from the device. They lie in the record of a DeviceErrors, which
/// must outlive the table.
class NumberTable {
public:
    /// `first_word` is past all that the record holds for other ends.
    NumberTable(const Sketch& sketch, const Variation& variation, int64_t first_word,
                DeviceErrors& errors);

    /// The size that the record must have.
    int64_t end_word() const;
    const NumberSlots& slots() const { return slots_; }
    /// Adds the uniforms of sketch/codegen/numbers.glsl, for a launch from this member on.
    Arguments arguments(int64_t first_member) const;

    /// Writes all that the host knows, which waits for the device. The metrics must be measured
    /// again afterwards.
    void upload(const std::vector<RunMember>& members) const;
    /// Each member's number in this slot, which waits for the device.
    std::vector<double> download(int slot) const;

private:
    int64_t row_words() const { return int64_t{slots_.count()} * NumberSlots::words_per_slot; }

    const Sketch& sketch_;
    int64_t members_;
    NumberSlots slots_;
    int64_t first_word_;
    DeviceErrors& errors_;
};

}  // namespace runnel
