#pragma once

#include <imgui.h>

#include <array>

namespace runnel::viewer {

namespace color {

constexpr ImU32 panel = IM_COL32(27, 29, 36, 255);
constexpr ImU32 well = IM_COL32(18, 19, 24, 255);
constexpr ImU32 raised = IM_COL32(44, 48, 59, 255);
constexpr ImU32 hovered = IM_COL32(58, 64, 79, 255);
constexpr ImU32 line = IM_COL32(52, 56, 68, 255);
constexpr ImU32 text = IM_COL32(226, 229, 236, 255);
constexpr ImU32 faint = IM_COL32(148, 155, 171, 255);
constexpr ImU32 accent = IM_COL32(86, 180, 233, 255);
constexpr ImU32 chosen = IM_COL32(36, 84, 118, 255);
constexpr ImU32 error = IM_COL32(255, 138, 128, 255);
/// Behind a line of code that has an error.
constexpr ImU32 error_tint = IM_COL32(255, 80, 70, 60);
/// Behind text that lies on a picture.
constexpr ImU32 shade = IM_COL32(10, 10, 14, 170);

/// Okabe and Ito's palette, whose colors stay distinct with any kind of color vision.
constexpr std::array<ImU32, 6> series{accent,
                                      IM_COL32(230, 159, 0, 255),
                                      IM_COL32(0, 178, 130, 255),
                                      IM_COL32(204, 121, 167, 255),
                                      IM_COL32(240, 228, 66, 255),
                                      IM_COL32(213, 94, 0, 255)};

}  // namespace color

/// Loads the fonts and sets the style. `scale` is 2 where a window's units are pixels at 200%.
void apply_theme(float scale, float pixels_per_unit);

/// Converts a length at 100% scale to the window's units.
float scaled(float length);
ImFont* heading_font();
ImFont* code_font();

}  // namespace runnel::viewer
