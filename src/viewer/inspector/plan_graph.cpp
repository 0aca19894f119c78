#include "viewer/inspector/plan_graph.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runnel/sketch/passes/data_flow.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

/// At a scale of 100%.
constexpr float min_node_width = 84;
constexpr float max_node_width = 150;
constexpr float node_height = 62;
constexpr float node_gap = 20;
constexpr float bracket_height = 17;
/// For the fields that flow back to an earlier pass.
constexpr ImU32 carried_color = IM_COL32(88, 95, 112, 255);

/// The fields that one pass leaves for another. If `from` is not before `to`, they come from the
/// step or the turn of a group before.
using Flows = std::map<std::pair<size_t, size_t>, std::vector<std::string>>;

Flows flows_of(const Sketch& sketch, const PhasePlan& step) {
    std::map<std::string, size_t> writers;
    const auto note_writes = [&](size_t pass) {
        for (const std::string& name : fields_changed_by(step.passes[pass])) writers[name] = pass;
    };
    for (size_t pass = 0; pass < step.passes.size(); ++pass) note_writes(pass);
    Flows flows;
    for (size_t pass = 0; pass < step.passes.size(); ++pass) {
        for (const std::string& name : fields_read_by(sketch, step.passes[pass])) {
            if (writers.contains(name)) flows[{writers.at(name), pass}].push_back(name);
        }
        note_writes(pass);
    }
    return flows;
}

/// A line under some neighboring passes that repeat, or are fused.
struct Bracket {
    size_t first = SIZE_MAX;
    size_t last = 0;
    std::string label;
    /// How many brackets lie within it, one inside the other.
    int depth = 0;
};

std::string when_it_runs(const PlanNode& node) {
    std::vector<std::string> parts;
    if (node.repeat != 1)
        parts.push_back(
            format_text("{}{} times", node.until != nullptr ? "up to " : "", node.repeat));
    if (node.every > 1) parts.push_back(format_text("every {} steps", node.every));
    return format_text("{}", fmt::join(parts, ", "));
}

/// Adds the brackets of these nodes, and returns one around them all, with no label.
Bracket add_brackets(const std::vector<PlanNode>& nodes, std::vector<Bracket>& brackets) {
    Bracket all;
    for (const PlanNode& node : nodes) {
        Bracket own =
            node.pass ? Bracket{*node.pass, *node.pass} : add_brackets(node.members, brackets);
        own.label = when_it_runs(node);
        if (!own.label.empty() && own.first <= own.last) {
            brackets.push_back(own);
            ++own.depth;
        }
        all = {std::min(all.first, own.first),
               std::max(all.last, own.last),
               {},
               std::max(all.depth, own.depth)};
    }
    return all;
}

std::vector<Bracket> brackets_of(const PhasePlan& step) {
    std::vector<Bracket> brackets;
    const int depth = add_brackets(step.order, brackets).depth;
    for (const FusedGroup& group : step.groups) {
        const auto [first, last] = std::ranges::minmax(group.round.runs);
        brackets.push_back(
            {first, last,
             group.depth() > 1 ? format_text("fused, {} deep", group.depth()) : "fused", depth});
    }
    return brackets;
}

std::string listed_names(const NameSet& names) {
    return names.empty() ? "nothing" : format_text("{}", fmt::join(names, ", "));
}

std::string pass_help(const Sketch& sketch, const PassPlan& pass) {
    return format_text(
        "{}: a {} shader, {}\nReads {}\nWrites {}\n{}Click to run the step up to here",
        pass.bound.name, name_of(pass.backend), name_of(pass.form),
        listed_names(fields_read_by(sketch, pass)), listed_names(fields_changed_by(pass)),
        pass.unfused_because.empty() ? "" : "Not fused: " + pass.unfused_because + "\n");
}

/// `share` is the pass's part of the step's time.
void draw_node(const Box& box, const PassPlan& pass, const Monitor& monitor, size_t index,
               double share) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    Box rest = box;
    const Box bar = rest.cut_bottom(scaled(4)).cut_left(static_cast<float>(share) * box.width());
    drawing.AddRectFilled(bar.low, bar.high, series_color(index));
    rest.cut_left(scaled(7));
    rest.cut_top(scaled(2));
    const auto line = [&](const std::string& words, ImU32 ink) {
        draw_text(rest.cut_top(scaled(18)).low, {0, 0}, elided(words, rest.width() - scaled(4)),
                  ink);
    };
    line(pass.bound.name, color::text);
    line("sets " + listed_names(fields_changed_by(pass)), color::faint);
    const std::optional<double> time = monitor.recent_time(index);
    const std::optional<double> before = monitor.time_before_rebuild(pass.bound.name);
    if (!time) return line("not timed yet", color::faint);
    const std::string change = before ? format_text(" {:+.0f}%", 100 * (*time / *before - 1)) : "";
    line(format_text("{:.3g} ms{}", *time, change), series_color(index));
    note_status("graph/ms/" + pass.bound.name, *time);
}

void draw_flow(const Box& from, const Box& to, float room, ImU32 ink, const std::string& label) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const float head = scaled(4);
    const float thickness = scaled(1.5);
    const float distance = to.low.x - from.high.x;
    if (distance > 0 && distance < scaled(node_gap + 1)) {
        const ImVec2 end{to.low.x, to.middle().y};
        drawing.AddLine({from.high.x, end.y}, {end.x - head, end.y}, ink, thickness);
        drawing.AddTriangleFilled(end, {end.x - 2 * head, end.y + head},
                                  {end.x - 2 * head, end.y - head}, ink);
        return;
    }
    // Flows to a later pass leave and land nearer the nodes' ends than those that go back.
    const float inset = to.width() * (distance > 0 ? 0.14F : 0.32F);
    const ImVec2 start{from.high.x - inset, from.low.y};
    const ImVec2 end{to.low.x + inset, to.low.y};
    const float reach = std::abs(end.x - start.x);
    const float rise = room * std::lerp(0.45F, 1.25F, reach / (reach + 2 * to.width()));
    drawing.AddBezierCubic(start, {start.x, start.y - rise}, {end.x, end.y - rise},
                           {end.x, end.y - head}, ink, thickness);
    drawing.AddTriangleFilled(end, {end.x - head, end.y - 2 * head},
                              {end.x + head, end.y - 2 * head}, ink);
    if (!label.empty())
        draw_label({(start.x + end.x) / 2, end.y - 0.75F * rise}, {0.5, 0.5}, label);
}

void draw_bracket(const Bracket& bracket, const std::vector<Box>& nodes) {
    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const float y =
        nodes[0].high.y + scaled(11 + bracket_height * static_cast<float>(bracket.depth));
    const float left = nodes[bracket.first].low.x;
    const float right = nodes[bracket.last].high.x;
    const float words_end = left + scaled(18) + ImGui::CalcTextSize(bracket.label.c_str()).x;
    draw_text({left + scaled(13), y}, {0, 0.5}, bracket.label);
    for (const auto& [end, inner] : {std::pair{left, left + scaled(8)}, {right, words_end}}) {
        if (inner > right) continue;
        drawing.AddLine({end, y - scaled(5)}, {end, y}, color::faint);
        drawing.AddLine({end, y}, {inner, y}, color::faint);
    }
}

/// With `follows`, it scrolls to the last pass that has run.
void draw_graph(ViewerContext& context, Player& player, const Monitor& monitor, bool follows) {
    const PhasePlan& step = player.simulation().plan().step;
    const std::vector<Bracket> brackets = brackets_of(step);
    float below = scaled(4);
    for (const Bracket& bracket : brackets)
        below = std::max(below, scaled(4 + bracket_height * static_cast<float>(bracket.depth + 1)));
    const Box area = remaining_box();
    const float room =
        std::clamp(area.height() - scaled(node_height) - below, scaled(16), scaled(64));
    const float pitch =
        (ImGui::GetWindowWidth() + scaled(node_gap)) / static_cast<float>(step.passes.size());
    const float width = std::floor(
        std::clamp(pitch - scaled(node_gap), scaled(min_node_width), scaled(max_node_width)));
    double total = 0;
    for (size_t index = 0; index < step.passes.size(); ++index)
        total += monitor.recent_time(index).value_or(0);

    std::vector<Box> nodes;
    std::optional<size_t> hovered;
    for (size_t index = 0; index < step.passes.size(); ++index) {
        const PassPlan& pass = step.passes[index];
        ImGui::SetCursorScreenPos(
            {area.low.x + static_cast<float>(index) * (width + scaled(node_gap)),
             area.low.y + room});
        if (ImGui::InvisibleButton(std::to_string(index).c_str(), {width, scaled(node_height)}))
            context.later([&player, index] { player.show_turns_through(index); });
        const Box& box = nodes.emplace_back(Box{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
        mark("pass:" + pass.bound.name);
        if (ImGui::IsItemHovered()) {
            hovered = index;
            tooltip(pass_help(player.sketch(), pass));
        }
        const bool is_last = !player.turns().empty() && player.turns().back() == index;
        if (is_last && follows) ImGui::SetScrollHereX();
        ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high,
                                                  is_last            ? color::chosen
                                                  : hovered == index ? color::hovered
                                                                     : color::raised,
                                                  scaled(4));
        draw_node(box, pass, monitor, index,
                  total > 0 ? monitor.recent_time(index).value_or(0) / total : 0);
    }
    for (const Bracket& bracket : brackets) draw_bracket(bracket, nodes);
    std::vector<std::string> listed;
    for (const auto& [ends, fields] : flows_of(player.sketch(), step)) {
        const std::string names = format_text("{}", fmt::join(fields, ", "));
        const bool is_lit = hovered == ends.first || hovered == ends.second;
        const ImU32 usual = ends.first < ends.second ? color::faint : carried_color;
        draw_flow(nodes[ends.first], nodes[ends.second], room, is_lit ? color::accent : usual,
                  is_lit ? names : "");
        listed.push_back(format_text("{} > {}: {}", step.passes[ends.first].bound.name,
                                     step.passes[ends.second].bound.name, names));
    }
    note_status("graph/flows", listed);
}

}  // namespace

void draw_plan_graph(ViewerContext& context, Player& player, const Monitor& monitor) {
    const PhasePlan& step = player.simulation().plan().step;
    ImGui::AlignTextToFramePadding();
    heading("Step plan");
    if (step.passes.empty()) return wrapped_text("This sketch has no [[step]].");
    const auto turns = static_cast<int64_t>(player.turns().size());
    ImGui::SameLine(0, scaled(16));
    ImGui::BeginDisabled(turns == 0);
    if (button("Pass back", "")) context.later([&player, turns] { player.show_turns(turns - 1); });
    ImGui::EndDisabled();
    ImGui::SameLine();
    // Once the user is stepping, a tooltip would only cover the words beside the button.
    if (button("Next pass",
               turns > 0 ? "" : "Pause, and run one pass. After the last, the step is taken"))
        context.later([&player, turns] { player.show_turns(turns + 1); });
    note_status("graph/turns", static_cast<double>(turns));
    if (turns > 0) {
        const size_t last = player.turns().back();
        const auto visits = std::ranges::count(player.turns(), last);
        ImGui::SameLine(0, scaled(12));
        text(format_text("In step {}, after {} (pass {} of {}{})", player.simulation().step_index(),
                         step.passes[last].bound.name, last + 1, step.passes.size(),
                         visits > 1 ? format_text(", turn {}", visits) : ""),
             color::accent);
    }
    ImGui::BeginChild("graph", {0, 0}, false,
                      ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoBackground);
    // The graph only grows sideways, so that is the way that the wheel goes.
    if (ImGui::IsWindowHovered())
        ImGui::SetScrollX(ImGui::GetScrollX() - ImGui::GetIO().MouseWheel * scaled(max_node_width));
    ImGuiStorage& kept = *ImGui::GetStateStorage();
    const bool follows = std::exchange(*kept.GetIntRef(ImGui::GetID("turns")), turns) != turns;
    if (monitor.passes().size() == step.passes.size())
        draw_graph(context, player, monitor, follows);
    ImGui::EndChild();
}

}  // namespace runnel::viewer
