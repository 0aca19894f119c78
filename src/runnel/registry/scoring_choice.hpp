#pragma once

#include "runnel/registry/registry.hpp"
#include "runnel/solvers/alignment.hpp"

namespace runnel {

/// The scoring that the options of `align` ask for, or else one that suits the sequences. Its
/// matrix covers every letter in them; `notes` gains a line for each letter scored as another.
Scoring choose_scoring(const Options& options, std::span<const std::string> queries,
                       std::span<const std::string> targets, std::vector<std::string>& notes);

}  // namespace runnel
