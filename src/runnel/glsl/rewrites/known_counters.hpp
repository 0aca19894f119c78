#pragma once

#include <cstdint>
#include <map>

#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// Rewrites short counted loops so that NVIDIA's compiler knows the counter in each unrolled pass.
/// It folds no arithmetic that leads to a `precise` result, not even `++i`, but it does fold
/// comparisons. So a hidden variable counts, and the counter is chosen from literals by its value.
/// `constants` has the whole numbers that are declared outside the text.
void spell_out_counters(SourceText& text, const std::map<std::string, int64_t>& constants);

}  // namespace runnel
