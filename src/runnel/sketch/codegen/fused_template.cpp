#include "runnel/sketch/codegen/fused_template.hpp"

#include <algorithm>

#include "runnel/sketch/binding/merged_pass.hpp"

namespace runnel {
namespace {

using std::to_string;

std::string side_of(const Reach& reach, int side) {
    return format_text("{}, {}, {}", reach[0][side], reach[1][side], reach[2][side]);
}

/// For sketch/passes/fused_view.glsl: from a row GAP rows inside an edge, the row FARTHER away is
/// outside.
std::vector<Slots> rows_outside(int margin) {
    std::vector<Slots> list;
    for (int gap = 0; gap < margin; ++gap) {
        for (int farther = gap + 1; farther <= margin; ++farther) {
            list.push_back({{"GAP", to_string(gap)}, {"FARTHER", to_string(farther)}});
        }
    }
    return list;
}

class PipelineSpeller {
public:
    PipelineSpeller(const BoundPass& pass, const FusedForm& form, const FieldSlots& fields)
        : pass_(pass), form_(form), pipeline_(form.pipeline), fields_(fields) {
        for (const PipelineValue& value : pipeline_.values) {
            std::array<int, 3>& margin = margins_[value.field.name];
            for (size_t axis = 0; axis < margin.size(); ++axis)
                margin[axis] = std::max(margin[axis], std::ranges::max(value.reach[axis]));
        }
    }

    Lists spell() && {
        for (const char* name : {"NEARBY", "VIEWED", "ENTRY"}) lists_[name];
        for (const FieldLayout& field : pass_.nearby) {
            lists_["NEARBY"].push_back(field_slots(field));
            lists_["OUTSIDE_" + field.name] = rows_outside(margins_.at(field.name)[axis_rows]);
        }
        for (const auto& [name, exit] : pipeline_.exits)
            lists_["HELD"].push_back(value_slots(exit));
        for (const auto& [name, entry] : pipeline_.entries)
            add_entry(entry, pipeline_.exits.at(name));
        for (size_t value = 0; value < pipeline_.values.size(); ++value) add_value(value);
        for (const PipelineStage& stage : pipeline_.stages) add_stage(stage);
        for (const FusedStore& store : form_.stores) add_store(store);
        return std::move(lists_);
    }

private:
    /// All the values of a field have rows of one layout, with the widest margins that any needs.
    Slots field_slots(const FieldLayout& field, Slots slots = {}) const {
        const std::array<int, 3>& margin = margins_.at(field.name);
        const int line_cells = form_.slots + 2 * margin[axis_across];
        slots.insert(
            {{"MARGIN", to_string(margin[axis_across])},
             {"LINEMARGIN", to_string(margin[axis_lines])},
             {"ROWMARGIN", to_string(margin[axis_rows])},
             {"LINECELLS", to_string(line_cells)},
             {"ROWCELLS", to_string((2 * margin[axis_lines] + form_.own_lines) * line_cells)}});
        slots.merge(fields_.as_input(field));
        return slots;
    }

    Slots value_slots(size_t value, Slots slots = {}) const {
        slots["VALUE"] = to_string(value);
        return field_slots(pipeline_.values[value].field, std::move(slots));
    }

    void add_entry(size_t entry, size_t exit) {
        const int age = pipeline_.growth[axis_rows][1] - pipeline_.values[exit].lag();
        lists_["ENTRY"].push_back(
            value_slots(entry, {{"LAST", to_string(exit)}, {"LASTAGE", to_string(age)}}));
        lists_["VIEWED"].push_back(value_slots(entry));
    }

    /// The cells of a line's margins: each one's place X, and the lane and slot that it is from.
    void add_margins(const PipelineValue& value, int line, std::vector<Slots>& list) const {
        const auto [left, right] = value.reach[axis_across];
        for (int x = -left; x < form_.slots + right; ++x) {
            const int slot = (x + left * form_.slots) % form_.slots;
            const int lanes = (x - slot) / form_.slots;
            if (lanes == 0) continue;
            list.push_back({{"LINE", to_string(line)},
                            {"X", to_string(x)},
                            {"AWAY", to_string(lanes)},
                            {"WAY", lanes < 0 ? "Up" : "Down"},
                            {"FROM", to_string(slot)}});
        }
    }

    void add_value(size_t index) {
        const PipelineValue& value = pipeline_.values[index];
        lists_["VALUE"].push_back(
            value_slots(index, {{"AGES", to_string(value.ages)},
                                {"KEPT", to_string(value.ages - 1)},
                                {"AGE", to_string(value.exchange_age.value_or(0))},
                                {"POSTS", flag(form_.posts(value))}}));
        std::vector<Slots>& lines = lists_["LINE_" + to_string(index)];
        std::vector<Slots>& margins = lists_["MARGIN_" + to_string(index)];
        const auto [before, after] = value.reach[axis_lines];
        for (int line = -before; line < form_.own_lines + after; ++line) {
            const bool is_own = line >= 0 && line < form_.own_lines;
            if (!is_own) lines.push_back({{"LINE", to_string(line)}});
            if (is_own || value.reads_corners) add_margins(value, line, margins);
        }
    }

    void add_stage(const PipelineStage& stage) {
        const std::string number = to_string(lists_["STAGE"].size());
        lists_["STAGE"].push_back({{"STAGE", number},
                                   {"NUMBER", to_string(stage.part)},
                                   {"RENAMED", prefix_of_part(stage.part) + "_"},
                                   {"GUARDED", flag(needs_guard(pass_.parts[stage.part]))},
                                   {"LOWINVALID", side_of(stage.invalid, 0)},
                                   {"HIGHINVALID", side_of(stage.invalid, 1)}});
        std::vector<Slots>& inputs = lists_["INPUT_" + number];
        for (const auto& [index, reach] : stage.inputs) {
            const PipelineValue& value = pipeline_.values[index];
            const auto [behind, ahead] = reach[axis_rows];
            const int top = margins_.at(value.field.name)[axis_rows] - behind;
            const int top_age = stage.invalid[axis_rows][1] - value.lag() + behind;
            inputs.push_back(value_slots(index, {{"ROWS", to_string(behind + 1 + ahead)},
                                                 {"TOP", to_string(top)},
                                                 {"TOPAGE", to_string(top_age)}}));
        }
        std::vector<Slots>& results = lists_["RESULT_" + number];
        for (const size_t value : stage.results) results.push_back(value_slots(value));
    }

    void add_store(const FusedStore& store) {
        const int lag =
            store.round * pipeline_.growth[axis_rows][1] + pipeline_.values[store.value].lag();
        lists_["STORE"].push_back(
            value_slots(store.value, {{"TARGET", store.target},
                                      {"ROUND", to_string(store.round)},
                                      {"LAG", to_string(lag)},
                                      {"ALWAYS", store.is_intermediate ? "false" : "true"}}));
    }

    const BoundPass& pass_;
    const FusedForm& form_;
    const Pipeline& pipeline_;
    const FieldSlots& fields_;
    /// By field, and then by the kernel's axis.
    std::map<std::string, std::array<int, 3>> margins_;
    Lists lists_;
};

}  // namespace

KernelTemplate fused_template(const BoundPass& pass, const FusedForm& form,
                              const FieldSlots& fields) {
    bool shares = false;
    bool shares_kept = false;
    for (const PipelineValue& value : form.pipeline.values) {
        shares |= form.posts(value);
        shares_kept |= form.posts(value) && value.exchange_age > 0;
    }
    return {
        "sketch/passes/fused.comp",
        {{"DEPTH", to_string(form.depth)},
         {"DOWN", pass.grid.rank == 3 ? "z" : "y"},
         {"LOWGROWTH", side_of(form.pipeline.growth, 0)},
         {"HIGHGROWTH", side_of(form.pipeline.growth, 1)},
         {"LINES", to_string(form.lines)},
         {"LANES", to_string(form.lanes)},
         {"STRIPS", to_string(form.strips_per_group)},
         {"THREADS", to_string(form.lanes * form.lines / form.own_lines * form.strips_per_group)},
         {"ENDSATX", flag(form.ends_at_edges[axis_across])},
         {"ENDSATY", flag(form.ends_at_edges[axis_lines])},
         {"OWNLINES", to_string(form.own_lines)},
         {"SLOTWORDS", words_type(form.slots)},
         {"SLOTPADDING", padding_to_four(form.slots)},
         {"WHOLEVECTORS", flag(pass.grid.size[0] % form.slots == 0)},
         {"UNROLL", to_string(form.unroll)},
         {"SHUFFLES", flag(form.shuffles)},
         {"FILLSSUBGROUP", flag(form.fills_subgroup)},
         {"SHARES", flag(shares)},
         {"SHARESKEPT", flag(shares_kept)},
         {"SPLITS", flag(form.splits_edges)},
         {"ROLLED", flag(form.rolls_rounds)},
         {"FIXEDSLOTS", flag(form.fixed_slots)}},
        PipelineSpeller(pass, form, fields).spell()};
}

}  // namespace runnel
