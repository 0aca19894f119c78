#pragma once

#include "runnel/sketch/codegen/debug_notes.hpp"
#include "runnel/sketch/plan/raw_kernel.hpp"

namespace runnel {

/// The host's side of sketch/codegen/group_checks.glsl. It runs a compute pass a few groups at a
/// time, since each needs a mark for every word of its shared memory.
class GroupWatch {
public:
    /// The arguments must outlive the object.
    GroupWatch(State& state, const BoundPass& pass, const CheckedShader& checked,
               const Kernel& kernel);

    /// The same groups in the same order, in dispatches whose marks fit the record.
    std::vector<RawDispatch> split(const std::vector<RawDispatch>& dispatches) const;
    /// Runs one of those and waits for it, unless an earlier one has failed.
    void dispatch(const RawDispatch& box, Arguments arguments, int64_t step);
    /// The failure since the last call, if any. A race gives one for each of its two accesses.
    std::vector<FailedCheck> take_failures() { return std::exchange(failures_, {}); }

private:
    struct Findings;
    struct Access;

    int64_t group_words() const { return 2 + std::ssize(checked_.barriers) + shared_words_; }
    Findings run(const RawDispatch& box, Arguments arguments, std::array<int, 2> wanted_race);
    std::array<int32_t, 3> cell_of(const RawDispatch& box, int group, int thread) const;
    /// `problem` follows the pass's name.
    void fail(int site, const std::array<int32_t, 3>& cell, int64_t step,
              const std::string& problem);
    void explain_race(const RawDispatch& box, Arguments arguments, int group, int64_t step);

    State& state_;
    const BoundPass& pass_;
    const CheckedShader& checked_;
    const Kernel& kernel_;
    /// All that the device has, until the kernel has said how many it declares.
    int64_t shared_words_;
    std::vector<FailedCheck> failures_;
};

}  // namespace runnel
