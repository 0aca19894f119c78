#pragma once

#include <set>

#include "viewer/session/view_state.hpp"

// The mouse and keys as the params that a sketch's `[controls]`, or a shader's uniforms, name.

namespace runnel::viewer {

/// The mouse as a sketch sees it.
struct Pointer {
    /// In cells, with centers at whole numbers, or in the particles' coordinates. Nothing while the
    /// mouse is away from the picture.
    std::optional<std::array<double, 3>> at;
    /// The codes of the buttons that are down, and `hover_code` if it is on the picture.
    std::set<int> down;

    bool operator==(const Pointer&) const = default;
};

/// Reads the mouse, which is at `place` in the view. `held` is true during a drag that began on
/// the canvas.
Pointer read_pointer(const SketchRun& simulation, const ViewState& view,
                     const std::array<double, 3>& place, bool hovered, bool held);
/// Whether the sketch takes a button that is down, so that the drag must not move the view.
bool takes_drag(const ControlsSpec& controls);

/// Knows what the user holds down, and says which params must change to show that.
class SketchControls {
public:
    using Settings = std::map<std::string, std::string>;

    Settings point(const SketchRun& simulation, const Pointer& pointer);
    /// `code` is a JavaScript key code.
    Settings press(const SketchRun& simulation, int code, bool down);
    /// A press lasts until this is called, one step later, so that no tap is too short to be seen.
    Settings end_presses(const SketchRun& simulation);
    /// Puts right the buttons of a run that was rewound or restarted.
    Settings refresh(const SketchRun& simulation) const;
    bool has_new_press() const { return !new_presses_.empty(); }

private:
    void hold(const ControlsSpec& controls, int code, bool down);

    std::set<int> held_;
    std::set<int> new_presses_;
    /// The codes that the user has pressed. Until then, their params keep what `--set` gave them.
    std::set<int> used_;
};

/// The status bar's words on what goes to the sketch. Empty if nothing does.
std::string controls_help(const ControlsSpec& controls);

}  // namespace runnel::viewer
