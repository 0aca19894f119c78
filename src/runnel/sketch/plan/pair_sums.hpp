#pragma once

#include "runnel/sketch/plan/bins.hpp"
#include "runnel/sketch/plan/pass_plan.hpp"

namespace runnel {

/// Fills in the plan of a pairs or neighbors pass: its form, sums, kernels and knobs. A small pass
/// has no `kernels`: the kernel of its sums runs update() too, and writes the pass's fields.
void plan_pair_sums(const PlanInputs& inputs, PassPlan& plan);

/// How an element of a split set travels, with the fields that `other` reads. In a neighbors pass
/// its index comes first, and its position is among the fields.
struct PartnerRecord {
    explicit PartnerRecord(const BoundPass& pass);

    std::map<std::string, int> first_words;
    /// The length of a ghost's record, and in whole uvec4s of what the kernel of the sums reads.
    int sent_words = 0;
    int bound_words = 0;
};

/// Whether this kernel of the pass reads `other` from such records.
bool reads_records(const BoundPass& pass, const KernelPlan& kernel);

/// How many totals an element has in this kernel's hidden field, each for a share of its partners.
int64_t slices_of(const BoundPass& pass, const KernelPlan& kernel);

// A neighbors pass also depends on what only the run knows: a cutoff or box that changes, and how
// crowded the particles are.

/// Refuses a cell list that does not fit one storage block.
void require_cell_list_room(const gl::Capabilities& device, const BoundPass& pass,
                            const Bins& bins);
/// Whether so many particles could crowd enough to outlast the launch budget.
bool may_crowd(const gl::Capabilities& device, const BoundPass& pass);
/// Sets the launches of a neighbors kernel over these rows, or entries of the list, if the fullest
/// bin has `largest_bin`.
void plan_neighbor_launches(const gl::Capabilities& device, const BoundPass& pass, IndexRange rows,
                            int64_t largest_bin, KernelPlan& kernel);

}  // namespace runnel
