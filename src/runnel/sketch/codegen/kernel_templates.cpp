#include "runnel/sketch/codegen/kernel_templates.hpp"

#include "runnel/sketch/codegen/fused_template.hpp"

namespace runnel {
namespace {

using std::to_string;

/// Lays out one field's view in sketch/passes/vectors.comp, and lists how each of its vectors is
/// refilled when the thread moves down a row.
Slots lay_out_view(const std::string& name, const VectorsForm& form, int row_axis, Lists& lists) {
    const std::set<std::array<int, 3>>& vectors = form.reads.at(name);
    std::map<std::pair<int, int>, size_t> lines;
    std::array<int, 3> reach{};
    for (const std::array<int, 3>& offset : vectors) {
        lines.emplace(std::pair(offset[1], offset[2]), lines.size());
        for (size_t axis = 0; axis < reach.size(); ++axis)
            reach[axis] = std::max(reach[axis], std::abs(offset[axis]));
    }
    const int table_width = 2 * reach[1] + 1;
    std::vector<size_t> table(static_cast<size_t>(table_width) * (2 * reach[2] + 1));
    const int own_line = static_cast<int>(table.size() / 2);
    for (const auto& [place, line] : lines)
        table.at(own_line + place.first + place.second * table_width) = line;

    std::vector<Slots>& fetched = lists["FETCHED_" + name];
    std::vector<Slots>& queued = lists["QUEUED_" + name];
    // The set's order puts each vector before the one ahead of it, from which it is refilled.
    for (const std::array<int, 3>& offset : vectors) {
        std::array<int, 3> ahead = offset;
        ++ahead.at(row_axis);
        Slots entry{{"OFFSET", format_text("{}", fmt::join(offset, ", "))},
                    {"LINE", to_string(lines.at({offset[1], offset[2]}))},
                    {"FIRST", to_string((reach[0] + offset[0]) * form.slots)}};
        if (vectors.contains(ahead)) entry["LINEAHEAD"] = to_string(lines.at({ahead[1], ahead[2]}));
        (vectors.contains(ahead) ? queued : fetched).push_back(std::move(entry));
    }
    return {{"LINETABLE", format_text("{}", fmt::join(table, ", "))},
            {"TABLEWIDTH", to_string(table_width)},
            {"OWNLINE", to_string(own_line)},
            {"LINECOUNT", to_string(lines.size())},
            {"OWNCELL", to_string(reach[0] * form.slots)},
            {"LINECELLS", to_string((2 * reach[0] + 1) * form.slots)}};
}

struct TemplateOfForm {
    const BoundPass& pass;
    const FieldSlots& fields;
    bool drawn;

    KernelTemplate operator()(const CellsForm& form) const {
        return {drawn ? "sketch/passes/cells.frag" : "sketch/passes/cells.comp",
                {{"WORK", form.function},
                 {"THREADS", to_string(form.threads)},
                 {"SPLITS", flag(form.splits_edges)}}};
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

KernelTemplate template_of(const BoundPass& pass, const KernelPlan& kernel,
                           const FieldSlots& fields) {
    return std::visit(TemplateOfForm{pass, fields, kernel.frame.has_value()}, kernel.form);
}

}  // namespace runnel
