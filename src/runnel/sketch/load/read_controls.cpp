// Reads [controls], whose entries are params that the viewer sets.
#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/load/read_param.hpp"
#include "runnel/sketch/model/params.hpp"

namespace runnel {
namespace {

struct PointerSource {
    std::string_view name;
    PointerControl::Unit unit;
    size_t components;
};

constexpr std::array pointer_sources{
    PointerSource{"pointer", PointerControl::Unit::cells, 2},
    PointerSource{"pointer3", PointerControl::Unit::cells, 3},
    PointerSource{"pointer_xy", PointerControl::Unit::coordinates, 2},
    PointerSource{"pointer_xyz", PointerControl::Unit::coordinates, 3}};

/// The codes of the buttons and keys, by their names.
std::map<std::string, int> codes_by_name() {
    std::map<std::string, int> codes{{"left_button", left_button_code},
                                     {"right_button", right_button_code},
                                     {"middle_button", middle_button_code},
                                     {"hover", hover_code}};
    // Each run of keys has consecutive JavaScript codes.
    const std::map<int, std::string_view> runs{
        {8, "backspace tab"},
        {13, "enter"},
        {16, "shift ctrl alt"},
        {27, "escape"},
        {32, "space page_up page_down end home left up right down"},
        {45, "insert delete"},
        {48, "0 1 2 3 4 5 6 7 8 9"},
        {65, "a b c d e f g h i j k l m n o p q r s t u v w x y z"},
        {186, "; = , - . / `"},
        {219, "[ \\ ] '"}};
    for (const auto& [first, names] : runs) {
        int code = first;
        for (const std::string_view name : split(names, ' ')) codes.emplace(name, code++);
    }
    return codes;
}

int read_button_code(const TomlValue& value) {
    const std::map<std::string, int> codes = codes_by_name();
    const std::string name = lower_case(value.text());
    if (codes.contains(name)) return codes.at(name);
    if (find_named(pointer_sources, name) != nullptr)
        value.reject("a list has keys and buttons; the pointer needs a name of its own");
    std::vector<std::string> known;
    known.reserve(pointer_sources.size() + codes.size());
    for (const PointerSource& source : pointer_sources) known.emplace_back(source.name);
    for (const auto& code : codes) known.push_back(code.first);
    value.reject(unknown("key or button", value.text(), known));
}

/// The param of the entry's name: a vector of these `components`, or with none a bool.
const ParamSpec& control_param(const TomlValue& entry, size_t components, Sketch& sketch) {
    if (find_named(sketch.params, entry.name) == nullptr) {
        using Kind = TomlValue::Type;
        TomlValue value{"default", entry.origin, components == 0 ? Kind::boolean : Kind::list};
        value.children.assign(components, {"default", entry.origin, Kind::real});
        const TomlValue declared{.name = entry.name, .origin = entry.origin, .children = {value}};
        for (ParamSpec& param : read_params({.children = {declared}}, sketch.in_doubles)) {
            param.hidden = true;
            sketch.params.push_back(std::move(param));
        }
    }
    const ParamSpec& param = require_named(sketch.params, entry.name, "param");
    const std::string wanted = components == 0 ? "bool" : format_text("vec{}", components);
    if (const std::string type = glsl_type_of(param); type != wanted && type != "d" + wanted) {
        entry.reject(format_text("this control sets a {}, but the param '{}' has the type {}",
                                 wanted, entry.name, type));
    }
    for (const std::string& name : components == 0 ? std::vector{param.name} : param.components) {
        const ParamSpec& part = require_named(sketch.params, name, "param");
        if (part.derived || part.constant) {
            entry.reject(format_text(
                "a control sets '{}', so that param needs a default, and cannot be const",
                entry.name));
        }
    }
    return param;
}

}  // namespace

void read_controls(const TomlValue& table, Sketch& sketch) {
    for (const TomlValue& entry : table.table()) {
        const bool is_list = entry.type == TomlValue::Type::list;
        const PointerSource* pointer =
            is_list ? nullptr : find_named(pointer_sources, lower_case(entry.text()));
        if (pointer != nullptr) {
            if (pointer->name == "pointer_xyz" && !sketch.grid)
                entry.reject("those are the coordinates of a [grid]; \"pointer3\" counts cells");
            sketch.controls.pointers.push_back(
                {pointer->unit, control_param(entry, pointer->components, sketch).components});
            continue;
        }
        ButtonControl button{entry.name};
        for (const TomlValue& source : is_list ? entry.list() : std::vector{entry})
            button.codes.push_back(read_button_code(source));
        if (button.codes.empty()) entry.reject("name at least one key or button");
        control_param(entry, 0, sketch);
        sketch.controls.buttons.push_back(std::move(button));
    }
}

}  // namespace runnel
