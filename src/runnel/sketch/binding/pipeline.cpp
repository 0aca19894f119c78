#include "runnel/sketch/binding/pipeline.hpp"

#include <algorithm>

namespace runnel {
namespace {

/// Widens `reach` to cover `other`, once that is moved out by `more`.
void widen(Reach& reach, const Reach& other, const Reach& more = {}) {
    for (size_t axis = 0; axis < reach.size(); ++axis) {
        for (const int side : {0, 1})
            reach[axis][side] = std::max(reach[axis][side], other[axis][side] + more[axis][side]);
    }
}

Reach in_kernel_axes(Reach reach, const Grid& grid) {
    if (grid.rank == 2) std::swap(reach[axis_lines], reach[axis_rows]);
    return reach;
}

/// Notes that a stage, which trails the value by `middle_age` rows, reads it so far.
void note_read(PipelineValue& value, const BoundPass& pass, const Reach& reach, int middle_age) {
    widen(value.reach, reach);
    value.ages = std::max(value.ages, middle_age + reach[axis_rows][0] + 1);
    const int down = pass.grid.rank == 3 ? 2 : 1;
    for (const OffsetBox& box : boxes_read(pass, value.field.name)) {
        const bool changes_line = down == 2 && box.moves_along(1);
        if (!box.moves_along(0) && !changes_line) continue;
        value.reads_corners |= box.moves_along(0) && changes_line;
        value.keeps_margins |= box.moves_along(down);
        // A boundary may turn such a read to any row within reach.
        const int age = middle_age - (box.moves_along(down) ? reach[axis_rows][1] : 0);
        value.exchange_age = std::min(age, value.exchange_age.value_or(age));
    }
}

void add_stage(Pipeline& pipeline, size_t part, const BoundPass& pass) {
    std::vector<PipelineValue>& values = pipeline.values;
    PipelineStage& stage = pipeline.stages.emplace_back(PipelineStage{part});
    for (const FieldLayout& field : pass.nearby) {
        if (!pipeline.exits.contains(field.name)) {
            pipeline.entries[field.name] = pipeline.exits[field.name] = values.size();
            values.push_back({field});
        }
        const size_t value = pipeline.exits.at(field.name);
        stage.inputs.push_back({value, in_kernel_axes(reach_of(pass, field), pass.grid)});
        widen(stage.invalid, values[value].invalid, stage.inputs.back().reach);
    }
    for (const auto& [value, reach] : stage.inputs)
        note_read(values[value], pass, reach, stage.invalid[axis_rows][1] - values[value].lag());
    for (const FieldLayout& field : pass.written) {
        stage.results.push_back(pipeline.exits[field.name] = values.size());
        values.push_back({field, stage.invalid});
    }
    widen(pipeline.growth, stage.invalid);
}

}  // namespace

Pipeline build_pipeline(const std::vector<const BoundPass*>& parts,
                        const std::vector<size_t>& order) {
    Pipeline pipeline;
    for (const size_t part : order) add_stage(pipeline, part, *parts.at(part));
    // The next round takes all its fields from the same row.
    for (const auto& [name, entry] : pipeline.entries) {
        PipelineValue& exit = pipeline.values[pipeline.exits.at(name)];
        exit.ages = std::max(exit.ages, pipeline.growth[axis_rows][1] - exit.lag() + 1);
    }
    return pipeline;
}

}  // namespace runnel
