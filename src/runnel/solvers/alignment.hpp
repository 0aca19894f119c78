#pragma once

#include <span>

#include "runnel/compute/engine.hpp"
#include "runnel/core/host_array.hpp"
#include "runnel/io/tables/substitution_matrix.hpp"

namespace runnel {

struct Scoring {
    /// Its rows are for the queries' letters. It must cover every letter that occurs, in either
    /// case.
    SubstitutionMatrix matrix;
    /// A gap of length k costs gap_open + (k - 1) * gap_extend.
    double gap_open = 11;
    double gap_extend = 1;
    /// Use Needleman-Wunsch, which charges for end gaps, in place of Smith-Waterman.
    bool global = false;
};

/// The best score of each query against each target: float64, queries by targets. The sums are
/// exact, so scores and costs may have at most three decimals.
HostArray alignment_scores(Device& device, std::span<const std::string> queries,
                           std::span<const std::string> targets, const Scoring& scoring);

}  // namespace runnel
