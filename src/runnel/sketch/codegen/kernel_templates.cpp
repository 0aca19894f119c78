#include "runnel/sketch/codegen/kernel_templates.hpp"

#include "runnel/sketch/codegen/fused_template.hpp"

namespace runnel {
namespace {

using std::to_string;

/// Lays out one field's view in sketch/passes/vectors.comp, and lists how each of its vectors is
/// refilled when the thread moves down a row.
Slots lay_out_view(const std::string& name, const VectorsForm& form, int row_axis, Lists& lists) {
    const std::set<std::array<int, 3>>& vectors = form.reads.at(name);
    std::array<int, 3> reach{};
    for (const std::array<int, 3>& offset : vectors) {
        for (size_t axis = 0; axis < reach.size(); ++axis)
            reach[axis] = std::max(reach[axis], std::abs(offset[axis]));
    }
    const int slice_lines = 2 * reach[1] + 1;
    const int lines = slice_lines * (2 * reach[2] + 1);
    const auto line_at = [&](const std::array<int, 3>& offset) {
        return to_string(lines / 2 + offset[1] + offset[2] * slice_lines);
    };

    std::vector<Slots>& fetched = lists["FETCHED_" + name];
    std::vector<Slots>& queued = lists["QUEUED_" + name];
    // The set's order puts each vector before the one ahead of it, from which it is refilled.
    for (const std::array<int, 3>& offset : vectors) {
        std::array<int, 3> ahead = offset;
        ++ahead.at(row_axis);
        Slots entry{{"OFFSET", format_text("{}", fmt::join(offset, ", "))},
                    {"LINE", line_at(offset)},
                    {"FIRST", to_string((reach[0] + offset[0]) * form.slots)}};
        if (vectors.contains(ahead)) entry["LINEAHEAD"] = line_at(ahead);
        (vectors.contains(ahead) ? queued : fetched).push_back(std::move(entry));
    }
    return {{"SLICELINES", to_string(slice_lines)},
            {"OWNLINE", line_at({})},
            {"LINECOUNT", to_string(lines)},
            {"OWNCELL", to_string(reach[0] * form.slots)},
            {"LINECELLS", to_string((2 * reach[0] + 1) * form.slots)}};
}

struct TemplateOfForm {
    const BoundPass& pass;
    const FieldSlots& fields;
    bool drawn;

    KernelTemplate operator()(const CellsForm& form) const {
        return {drawn           ? "sketch/passes/cells.frag"
                : form.is_drawn ? "sketch/passes/slab.frag"
                                : "sketch/passes/cells.comp",
                {{"WORK", form.function}, {"THREADS", to_string(form.threads)}}};
    }

    KernelTemplate operator()(const WideForm& form) const {
        std::vector<Slots> nearby = fields.as_inputs(pass.nearby);
        for (Slots& field : nearby) field["TILED"] = flag(form.tiled.contains(field.at("NAME")));
        return {"sketch/passes/wide.comp",
                {{"THREADS", to_string(WideForm::lanes * form.lines)},
                 {"LANES", to_string(WideForm::lanes)},
                 {"LINES", to_string(form.lines)},
                 {"TURNS", to_string(ceil_div(form.tile_cells(pass.radius),
                                              int64_t{WideForm::lanes} * form.lines))},
                 {"HURRIES", flag(true)}},
                {{"NEARBY", nearby}}};
    }

    KernelTemplate operator()(const VectorsForm& form) const {
        Lists lists;
        std::vector<Slots> views = fields.as_inputs(pass.nearby);
        for (Slots& view : views)
            view.merge(lay_out_view(view.at("NAME"), form, pass.grid.rank - 1, lists));
        lists["NEARBY"] = lists["VIEWED"] = views;
        return {"sketch/passes/vectors.comp",
                {{"THREADS", to_string(form.lanes * form.lines)},
                 {"LANES", to_string(form.lanes)},
                 {"LINES", to_string(form.lines)},
                 {"MARCHES", flag(form.band_rows > 1)}},
                lists};
    }

    KernelTemplate operator()(const FusedForm& form) const {
        return fused_template(pass, form, fields);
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
        std::vector<Slots> channels;
        constexpr std::array samplers{"sampler2D", "samplerCube", "sampler3D"};
        for (const auto& [shape, width, height, depth] : form.channels) {
            resolutions.push_back(
                format_text("vec3({}, {}, {})", width, height, width > 0 ? depth : 0));
            channels.push_back({{"CHANNEL", to_string(channels.size())},
                                {"SAMPLER", samplers.at(static_cast<size_t>(shape))}});
        }
        return {drawn ? "sketch/passes/raw.frag" : "sketch/passes/raw.comp",
                {{"RESOLUTIONS", format_text("{}", fmt::join(resolutions, ", "))},
                 {"ISIMAGE", flag(form.is_image)},
                 {"ISCUBE", flag(form.is_cube)}},
                {{"CHANNEL", channels}}};
    }

    KernelTemplate operator()(const ReduceForm& form) const {
        const int64_t block_rows = ReduceForm::block_rows(pass.grid);
        return {"sketch/passes/reduce.comp",
                {{"THREADS", to_string(ReduceForm::threads)},
                 {"BLOCKROWS", to_string(block_rows)},
                 {"BLOCKCELLS", to_string(block_rows * pass.grid.row_cells())},
                 {"BLOCKGROUPS", to_string(ReduceForm::groups_per_block(pass.grid))},
                 {"PERTHREAD", to_string(ReduceForm::cells_per_thread)},
                 {"COMBINE", combine_slot(form.reduction)},
                 {"WHOLE", flag(false)},
                 {"SHUFFLELANES", "0"}}};
    }
};

}  // namespace

KernelTemplate template_of(const BoundPass& pass, const KernelPlan& kernel,
                           const FieldSlots& fields) {
    return std::visit(TemplateOfForm{pass, fields, kernel.frame.has_value()}, kernel.form);
}

}  // namespace runnel
