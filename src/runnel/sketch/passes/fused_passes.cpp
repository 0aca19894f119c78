#include "runnel/sketch/passes/fused_passes.hpp"

namespace runnel {

const PlannedKernel& FusedPasses::compiled(const FusedKernel& kernel) {
    return kernels_.try_emplace(kernel.plan.depth(), state_, group_.bound, kernel.plan)
        .first->second;
}

Arguments FusedPasses::arguments(std::span<const Clock> clocks, bool is_last) const {
    Arguments arguments = scope_arguments(state_, group_.bound.scope);
    arguments.push_back({"rn_is_last", is_last});
    for (size_t part = 0; part < clocks.size(); ++part)
        arguments.push_back({format_text("rn_clock_{}", part), clocks[part].numbers()});
    return arguments;
}

std::vector<FieldCopy> FusedPasses::new_taps(const FusedKernel& kernel) const {
    std::vector<FieldCopy> taps;
    for (const FieldLayout& tap : kernel.plan.taps)
        taps.push_back(state_.fields[tap.number].new_copy());
    return taps;
}

void FusedPasses::run(const FusedKernel& kernel, std::span<const Clock> clocks, bool is_last,
                      const RunPass& record) {
    std::map<int, FieldCopy> before;
    for (const Recording& recording : kernel.recordings) {
        for (const auto& [field, tap] : recording.sights) {
            if (!tap) before[field.number] = state_.fields[field.number].stored();
        }
    }
    const std::vector<FieldCopy> taps = new_taps(kernel);
    compiled(kernel).run(clocks.front(), arguments(clocks, is_last), taps);
    state_.commit(kernel.plan.outputs);

    for (const Recording& recording : kernel.recordings) {
        FieldHold results(state_);
        for (const auto& [field, tap] : recording.sights) {
            Field& seen = state_.fields[field.number];
            results.add(seen);
            seen.restore(tap ? taps[*tap] : before.at(field.number));
        }
        record(recording.pass);
    }
}

void FusedPasses::warm(const FusedKernel& kernel) {
    compiled(kernel).warm(arguments(std::vector<Clock>(group_.round.parts.size()), false),
                          new_taps(kernel));
}

}  // namespace runnel
