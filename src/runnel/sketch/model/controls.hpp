#pragma once

#include <string>
#include <vector>

namespace runnel {

/// A vector param that follows the mouse pointer, whether or not a button is down.
struct PointerControl {
    enum class Unit {
        /// The viewed field's cells, with centres at whole numbers, or the particles' coordinates.
        cells,
        /// The x, y and z of `[grid]`.
        coordinates,
        /// Pixels from the picture's bottom left corner.
        pixels,
        /// From 0 to 1 across the picture, from its bottom left corner.
        fraction
    };

    Unit unit = Unit::cells;
    /// The params of its components, x first.
    std::vector<std::string> components;
};

/// A bool param that is true while any of some keys and buttons is down.
struct ButtonControl {
    std::string param;
    /// JavaScript key codes, or the codes below.
    std::vector<int> codes;
};

/// The mouse's buttons, and the pointer being on the picture, have codes below those of all keys.
constexpr int left_button_code = 1;
constexpr int right_button_code = 2;
constexpr int middle_button_code = 3;
constexpr int hover_code = 4;

/// Where a sketch receives the viewer's mouse and keys.
struct ControlsSpec {
    /// The four params that the viewer's mouse sets, as Shadertoy's `iMouse`. Usually empty.
    std::vector<std::string> mouse_params;
    /// The field that receives the viewer's keys, laid out as Shadertoy's keyboard. Usually empty.
    std::string keyboard_field;
    std::vector<PointerControl> pointers;
    std::vector<ButtonControl> buttons;

    /// Whether one of `buttons` has this code.
    bool takes(int code) const;
    /// Whether the sketch reads any key, or anything of the mouse other than `iMouse`.
    bool takes_keys() const;
    bool takes_pointer() const;
};

}  // namespace runnel
