#include "runnel/sketch/codegen/kernel_templates.hpp"

namespace runnel {
namespace {

using std::to_string;

/// For sketch/passes/fused_view.glsl: from a row GAP rows inside an edge, the row FARTHER away is
/// outside.
std::vector<Slots> reaches(int margin) {
    std::vector<Slots> list;
    for (int gap = 0; gap < margin; ++gap) {
        for (int farther = gap + 1; farther <= margin; ++farther) {
            list.push_back({{"GAP", to_string(gap)}, {"FARTHER", to_string(farther)}});
        }
    }
    return list;
}

struct TemplateOfForm {
    bool drawn;
    bool is_volume;

    KernelTemplate operator()(const CellsForm& form) const {
        return {drawn ? "sketch/passes/cells.frag" : "sketch/passes/cells.comp",
                {{"WORK", form.function}, {"THREADS", to_string(form.threads)}}};
    }

    KernelTemplate operator()(const FusedForm& form) const {
        // The lines of a row that one thread sees.
        const int view_lines = is_volume ? 2 * form.margin + 1 : 1;
        return {"sketch/passes/fused.comp",
                {{"DEPTH", to_string(form.depth)},
                 {"MARGIN", to_string(form.margin)},
                 {"KEPTROWS", to_string(2 * form.margin)},
                 {"ROWCELLS", to_string(view_lines * (4 + 2 * form.margin))},
                 {"VIEWLINES", to_string(view_lines)},
                 {"DOWN", is_volume ? "z" : "y"},
                 {"LINES", to_string(form.lines)},
                 {"LANES", to_string(form.lanes)},
                 {"STRIPS", to_string(form.strips_per_group)},
                 {"THREADS", to_string(form.lanes * form.lines * form.strips_per_group)},
                 {"UNROLL", to_string(form.unroll)},
                 {"SHUFFLES", flag(form.shuffles)},
                 {"SPLITS", flag(form.splits_edges)},
                 {"ROLLED", flag(form.rolls_levels)},
                 {"STAR", flag(form.star)},
                 {"FIXEDSLOTS", flag(form.fixed_slots)},
                 {"GUARDED", flag(form.guarded)}},
                {{"REACH", reaches(form.margin)}}};
    }

    KernelTemplate operator()(const PairTilesForm& form) const {
        return {"sketch/passes/pairs_tiled.comp",
                {{"THREADS", to_string(form.threads)},
                 {"TEAMS", to_string(form.teams)},
                 {"WIDTH", to_string(form.team_width())},
                 {"HELD", to_string(form.held)},
                 {"UNROLL", to_string(form.unroll)}}};
    }

    KernelTemplate operator()(const NeighborSumsForm& /*form*/) const {
        return {"sketch/passes/neighbor_sums.comp",
                {{"THREADS", to_string(NeighborSumsForm::threads)}}};
    }

    KernelTemplate operator()(const RawForm& form) const {
        std::vector<std::string> resolutions;
        resolutions.reserve(form.channel_sizes.size());
        for (const auto& [width, height] : form.channel_sizes)
            resolutions.push_back(
                format_text("vec3({}, {}, {})", width, height, width > 0 ? 1 : 0));
        return {drawn ? "sketch/passes/raw.frag" : "sketch/passes/raw.comp",
                {{"RESOLUTIONS", format_text("{}", fmt::join(resolutions, ", "))},
                 {"ISIMAGE", flag(form.is_image)}}};
    }

    KernelTemplate operator()(const ReduceForm& form) const {
        return {"sketch/passes/reduce.comp",
                {{"THREADS", to_string(ReduceForm::threads)},
                 {"PERTHREAD", to_string(ReduceForm::cells_per_thread)},
                 {"COMBINE", combine_slot(form.reduction)},
                 {"WHOLE", flag(false)},
                 {"SHUFFLES", flag(false)}}};
    }
};

}  // namespace

KernelTemplate template_of(const BoundPass& pass, const KernelPlan& kernel) {
    return std::visit(TemplateOfForm{kernel.frame.has_value(), pass.grid.rank == 3}, kernel.form);
}

}  // namespace runnel
