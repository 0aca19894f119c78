#pragma once

#include "runnel/sketch/plan/fusion.hpp"

namespace runnel {

/// What a fused kernel writes to memory, and for whom.
struct FusedOutputs {
    FieldLayouts fields;
    /// Copies of fields between two stages, for the recordings. Each has its field's number.
    FieldLayouts taps;
    std::vector<FusedStore> stores;
    std::vector<Recording> recordings;
};

FusedOutputs plan_fused_outputs(const std::vector<PassPlan>& passes, const Round& round,
                                const Pipeline& pipeline, int depth);

}  // namespace runnel
