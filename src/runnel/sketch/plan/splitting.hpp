#pragma once

#include "runnel/compute/launch_budget.hpp"
#include "runnel/sketch/binding/bound_pass.hpp"

namespace runnel {

/// The grid on which the steps do most of their work.
Grid main_grid(const Sketch& sketch, const ParamValues& params);

/// What splitting a sketch involves, whatever the ranks are.
struct SplitSurvey {
    /// As in Split.
    std::vector<Grid> grids;
    NameSet sources;
    /// A step's work on one cell of the main grid, and whether that is in doubles.
    Cost cell_cost;
    bool uses_doubles = false;
    /// As in Split.
    std::vector<NameSet> particle_sets;
};

/// Chooses the grids to split. If the main one cannot be, it refuses the pass that prevents that.
SplitSurvey survey_split(const PlanInputs& inputs);

/// The largest share of the split grids that fits in `bytes` of the device's memory.
double largest_share(const PlanInputs& inputs, const std::vector<Grid>& grids, int64_t bytes);

struct RankAbility {
    /// In any unit, the same for all ranks.
    double speed = 1;
    /// As `largest_share` gives it.
    double room = 1;
};

/// Shares that the ranks take equally long over, as far as their memory allows.
std::vector<double> balance_shares(const std::vector<RankAbility>& ranks);

}  // namespace runnel
