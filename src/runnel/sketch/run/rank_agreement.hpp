#pragma once

#include "runnel/compute/device.hpp"
#include "runnel/core/communicator.hpp"
#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel {

// What the ranks of a split run settle together before it starts. Every rank must call these.

/// Whether RUNNEL_SELF_EXCHANGE asks a lone rank to send its halos to itself.
bool exchanges_with_itself();
/// Whether a run on these ranks is split. On one, it is only if that exchanges with itself.
bool splits_runs(const Communicator* ranks);

/// The shares that RUNNEL_SHARES gives on rank 0; empty if it is not set.
std::vector<double> shares_by_environment(Communicator& ranks);

/// Chooses the grids to split, and each rank's share. `inputs` are those of a run on one process.
/// The shares are measured unless they are `given`.
Split agree_on_split(Communicator& ranks, Device& device, const PlanInputs& inputs,
                     const std::vector<double>& given);

/// As `plan_sketch`, but every rank fuses as the one with the most rows would, if all can.
StepPlan agree_on_plan(Communicator* ranks, PlanInputs& inputs);

}  // namespace runnel
