#pragma once

#include "runnel/sketch/binding/reach.hpp"

// How rows flow through one round of a fused kernel. Here the axes of a Reach are the kernel's:
// across a strip, along its lines, and down its rows. A 2-D grid has no lines.

namespace runnel {

constexpr int axis_across = 0;
constexpr int axis_lines = 1;
constexpr int axis_rows = 2;

/// A field as a round finds it, or as one stage leaves it.
struct PipelineValue {
    FieldLayout field;
    /// The cells at each side of a strip and band that do not hold the value.
    Reach invalid{};
    /// How far stages read it.
    Reach reach{};
    /// The rows that are needed at once. The newest has age 0.
    int ages = 1;
    /// The age at which a row needs the cells of other threads; empty if it never does.
    std::optional<int> exchange_age;
    /// Some read moves across and along the lines at once.
    bool reads_corners = false;
    /// Some read moves sideways in a row other than the cell's own.
    bool keeps_margins = false;

    /// The rows by which the value trails those that enter the round.
    int lag() const { return invalid[axis_rows][1]; }
};

/// One run of a pass.
struct PipelineStage {
    struct Input {
        size_t value;
        Reach reach;
    };

    /// An index into the passes that the pipeline was made from.
    size_t part = 0;
    std::vector<Input> inputs;
    std::vector<size_t> results;
    /// As in PipelineValue, for the results.
    Reach invalid{};
};

struct Pipeline {
    std::vector<PipelineValue> values;
    std::vector<PipelineStage> stages;
    /// By field: the value that a round starts with, if it reads that, and the one it ends with.
    std::map<std::string, size_t> entries;
    std::map<std::string, size_t> exits;
    /// The most cells that a round leaves invalid.
    Reach growth{};
};

/// `order` has the index into `parts` of each stage's pass. They all run over one grid.
Pipeline build_pipeline(const std::vector<const BoundPass*>& parts,
                        const std::vector<size_t>& order);

}  // namespace runnel
