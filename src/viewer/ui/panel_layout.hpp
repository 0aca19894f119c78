#pragma once

#include <array>

#include "viewer/ui/widgets.hpp"

namespace runnel::viewer {

/// The panels whose size the user sets. `editor_controls` is the controls beside the editor.
enum class Pane { gallery, controls, timing, messages, editor, editor_controls };

struct PaneState {
    /// Its name in the settings file.
    std::string name;
    /// Its width or height at a scale of 100%.
    float size = 0;
    bool collapsed = false;

    bool operator==(const PaneState&) const = default;
};

/// Shares a page among its panels. A small window squeezes them, but leaves their sizes as the user
/// set them.
class PanelLayout {
public:
    PanelLayout();

    /// Cuts the pane from its side of `box`, so that `keep` is left, and draws its splitter. If it
    /// is collapsed or has no room, this draws a strip in its place and returns nothing. A level
    /// strip shows `summary`, if there is one, in place of the pane's title.
    std::optional<Box> cut(Pane pane, Box& box, float keep, const std::string& summary = {},
                           ImU32 summary_color = color::faint);
    /// The least and the most that `cut` takes for the pane, in the window's units.
    float min_room(Pane pane) const;
    float max_room(Pane pane) const;

    PaneState& operator[](Pane pane) { return panes.at(static_cast<size_t>(pane)); }
    const PaneState& operator[](Pane pane) const { return panes.at(static_cast<size_t>(pane)); }

    std::array<PaneState, 6> panes;
};

}  // namespace runnel::viewer
