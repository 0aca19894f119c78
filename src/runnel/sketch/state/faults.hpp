#pragma once

#include "runnel/compute/engine.hpp"
#include "runnel/sketch/model/debug_log.hpp"
#include "runnel/sketch/state/field.hpp"

namespace runnel {

/// Where generated kernels report what would make a result wrong; see sketch/codegen/faults.glsl.
class Faults {
public:
    struct Suspect {
        Kernel kernel;
        std::string name;
        Origin origin;
        int rank;
        int radius;
        /// One on its grid, if it has any.
        std::string field;
        Fields scattered;
    };

    /// With `debug`, the record has room for the notes of sketch/codegen/debug.glsl too.
    Faults(Device& device, int64_t note_words);

    /// The arguments that let this kernel report.
    Arguments watch(Suspect suspect);
    const std::vector<Suspect>& suspects() const { return suspects_; }
    /// Waits for the device. Throws a RunError for the first fault, until the record is cleared.
    void check();
    const Array& record() const { return record_; }

private:
    Device* device_;
    Array record_;
    std::vector<Suspect> suspects_;
};

/// "(3, 4)".
std::string describe_cell(const std::array<int32_t, 3>& cell, int rank);

}  // namespace runnel
