#include "runnel/sketch/model/controls.hpp"

#include <algorithm>

namespace runnel {
namespace {

template <typename Test>
bool has_code(const std::vector<ButtonControl>& buttons, Test test) {
    return std::ranges::any_of(buttons, [&](const ButtonControl& button) {
        return std::ranges::any_of(button.codes, test);
    });
}

}  // namespace

bool ControlsSpec::takes(int code) const {
    return has_code(buttons, [code](int taken) { return taken == code; });
}

bool ControlsSpec::takes_keys() const {
    return !keyboard_field.empty() || has_code(buttons, [](int code) { return code > hover_code; });
}

bool ControlsSpec::takes_pointer() const {
    return !pointers.empty() || has_code(buttons, [](int code) { return code <= hover_code; });
}

}  // namespace runnel
