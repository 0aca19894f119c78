#include "viewer/panels/time_bar.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/core/text.hpp"
#include "viewer/ui/status.hpp"
#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {
namespace {

/// A bar narrower than these, at a scale of 100%, leaves out its labels, and then its options.
constexpr float labeled_width = 620;
constexpr float optioned_width = 400;

/// Seeks, and says so if the run cannot get to that very step.
void go_to_step(ViewerContext& context, Player& player, int64_t step) {
    player.seek(step);
    const int64_t reached = player.seeking().value_or(player.simulation().step_index());
    if (reached != step)
        context.notify(format_text("Step {} cannot be replayed; {} is the nearest", step, reached));
}

void draw_readout_label(const std::string& words, bool is_labeled) {
    if (!is_labeled) return;
    ImGui::AlignTextToFramePadding();
    text(words, color::faint);
    ImGui::SameLine();
}

void draw_step_readout(ViewerContext& context, Player& player, bool is_labeled) {
    draw_readout_label("Step", is_labeled);
    ImGui::SetNextItemWidth(scaled(66));
    const auto typed = text_field("step", std::to_string(player.simulation().step_index()));
    tooltip("The steps taken. Type a step to go there");
    if (typed)
        context.later(
            [&context, &player, typed] { go_to_step(context, player, parse_count(*typed, 0)); });
}

void draw_time_readout(ViewerContext& context, Player& player, bool is_labeled) {
    SketchRun& simulation = player.simulation();
    const double time = time_at_step(simulation, simulation.step_index());
    const bool is_shader = !player.sketch().time;
    draw_readout_label(is_shader ? "Time" : "t", is_labeled);
    note_status("time", time);
    ImGui::SetNextItemWidth(scaled(70));
    const auto typed =
        text_field("time", is_shader ? format_text("{:.2f} s", time) : format_text("{:.5g}", time));
    tooltip(player.sketch().has_adaptive_step()
                ? "The time. Type one to go near it, as if the steps kept their present length"
                : "The time. Type one to go there");
    if (!typed) return;
    context.later(
        [&context, &player, number = typed->substr(0, typed->find_last_not_of(" s") + 1)] {
            const std::optional<double> wanted = parse_number(number);
            if (!wanted) throw_input_error("a time is a number, not '{}'", number);
            go_to_step(context, player, step_at_time(player.simulation(), *wanted));
        });
}

std::string scrubber_help(Player& player) {
    const History& history = player.history();
    if (player.simulation().is_stateless()) return "Drag to any step so far";
    if (!history.has_room_for(player.simulation())) {
        return format_text("No rewinding: two snapshots of this state would pass {}",
                           describe_bytes(history.budget()));
    }
    return format_text("Drag to rewind. Playing on forgets the later steps.\nSnapshots: {}, in {}",
                       history.entries().size(), describe_bytes(history.bytes()));
}

void draw_scrubber(ViewerContext& context, Player& player, float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton("scrubber", {std::max(width, scaled(24)), ImGui::GetFrameHeight()});
    const float radius = scaled(6);
    const float middle = std::round(corner.y + ImGui::GetFrameHeight() / 2);
    const Box track{{corner.x + radius, middle - scaled(2)},
                    {ImGui::GetItemRectMax().x - radius, middle + scaled(2)}};
    mark("scrubber", track);
    const std::array<int64_t, 2> span = player.span();
    const auto length = static_cast<double>(span[1] - span[0]);
    note_status("span", std::vector{static_cast<double>(span[0]), static_cast<double>(span[1])});
    const auto x_of = [&](int64_t step) {
        const double share = length > 0 ? static_cast<double>(step - span[0]) / length : 0;
        return track.low.x + static_cast<float>(std::clamp(share, 0.0, 1.0)) * track.width();
    };

    ImDrawList& drawing = *ImGui::GetWindowDrawList();
    const float knob = x_of(player.seeking().value_or(player.simulation().step_index()));
    drawing.AddRectFilled(track.low, track.high, color::hovered, scaled(2));
    drawing.AddRectFilled(track.low, {x_of(player.simulation().step_index()), track.high.y},
                          color::accent, scaled(2));
    const bool is_hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
    for (const History::Entry& entry : player.history().entries()) {
        if (!is_hot) break;
        const float x = std::round(x_of(entry.snapshot.step));
        drawing.AddLine({x, track.high.y + scaled(3)}, {x, track.high.y + scaled(7)}, color::faint);
    }
    drawing.AddCircleFilled({knob, middle}, radius, length > 0 ? color::text : color::hovered);

    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) tooltip(scrubber_help(player));
    const bool has_moved = ImGui::IsItemActivated() || ImGui::GetIO().MouseDelta.x != 0;
    if (!ImGui::IsItemActive() || !has_moved || length == 0) return;
    const double share = (ImGui::GetMousePos().x - track.low.x) / track.width();
    const int64_t step = span[0] + std::llround(std::clamp(share, 0.0, 1.0) * length);
    context.later([&player, step] { player.seek(step); });
}

void draw_real_time(Player& player, bool has_speed) {
    checkbox("Real time", "Keep the sketch's time up with the clock, as far as the device can",
             player.real_time);
    if (!has_speed) return;
    ImGui::SameLine();
    ImGui::BeginDisabled(!player.real_time);
    ImGui::SetNextItemWidth(scaled(64));
    slider("speed", player.speed, 0.01, 100, {.log = true, .format = "x %.3g"});
    tooltip("The sketch's time that passes in a second");
    ImGui::EndDisabled();
}

}  // namespace

void draw_time_bar(ViewerContext& context, Player& player) {
    const float width = ImGui::GetWindowWidth();
    const bool is_labeled = width >= scaled(labeled_width);
    const bool keeps_time = has_clock(player.sketch());
    const bool has_real_time = keeps_time && width >= scaled(optioned_width);
    draw_step_readout(context, player, is_labeled);
    ImGui::SameLine();
    if (keeps_time) {
        draw_time_readout(context, player, is_labeled);
        ImGui::SameLine();
    }
    const float undo_width = scaled(88);
    const float spacing = ImGui::GetStyle().ItemSpacing.x;
    const bool can_undo = player.can_undo_reset();
    draw_scrubber(context, player,
                  ImGui::GetContentRegionAvail().x - (can_undo ? undo_width + spacing : 0) -
                      (has_real_time ? scaled(is_labeled ? 170 : 98) : 0));
    if (can_undo) {
        ImGui::SameLine();
        if (button("Undo reset", "Go back to the run as it was before it started again",
                   undo_width))
            context.later([&player] { player.undo_reset(); });
    }
    if (!has_real_time) return;
    ImGui::SameLine();
    draw_real_time(player, is_labeled);
}

}  // namespace runnel::viewer
