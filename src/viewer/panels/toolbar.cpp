#include "viewer/panels/panels.hpp"

namespace runnel::viewer {
namespace {

void label(const std::string& words) {
    ImGui::SameLine(0, scaled(20));
    text(words, color::faint);
    ImGui::SameLine();
}

}  // namespace

void draw_toolbar(ViewerContext& context, Player& player) {
    const float width = scaled(60);
    if (button(player.is_moving() ? "Pause" : "Play", "Space", width, !player.is_moving()))
        player.toggle_playing();
    ImGui::SameLine();
    if (button("Step", "Pause, and take one step (S)", width))
        context.later([&player] { player.step_once(); });
    ImGui::SameLine();
    if (button("Reset", "Start again with the present params (Ctrl+R)", width))
        context.later([&player] { player.reset(); });

    label("Steps a frame");
    const bool follows_clock = player.real_time && has_clock(player.sketch());
    ImGui::SetNextItemWidth(scaled(96));
    // Choosing a pace of one's own ends real time.
    const char* pace = follows_clock ? "real time" : player.fills_frames ? "max" : nullptr;
    const bool is_dragged = slider("steps_per_frame", player.steps_per_frame, 1,
                                   max_steps_per_frame, {.log = true, .format = pace});
    if (is_dragged || ImGui::IsItemActivated()) player.real_time = player.fills_frames = false;
    ImGui::SameLine();
    bool is_max = player.fills_frames && !follows_clock;
    if (checkbox("Max", "As many steps as keep the window smooth (X)", is_max)) player.toggle_max();

    label("Back end");
    static const std::vector<std::string> names(backend_names.begin(), backend_names.end());
    ImGui::SetNextItemWidth(scaled(104));
    if (const auto picked =
            combo("backend", names, std::string(name_of(player.launch().backend)))) {
        context.later(
            [&player, backend = parse_backend(names[*picked])] { player.set_backend(backend); },
            "Compiling");
    }
    tooltip("The kind of shader that runs the sketch. Switching keeps the state.");
}

}  // namespace runnel::viewer
