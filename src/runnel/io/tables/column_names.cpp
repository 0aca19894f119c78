#include "runnel/io/tables/column_names.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// A column's name in lower case, without a unit such as "(m)", "[m]" or "/m".
std::string bare_column_name(std::string_view name) {
    return lower_case(trim(name.substr(0, name.find_first_of("([/"))));
}

/// The axis that a name means: 'x' for "x", "px", "pos_x", "x0" or "xcoord", or 0 for none.
char axis_named_by(const std::string& name) {
    const auto is_qualifier = [](std::string_view part, char beside_axis) {
        return part.size() <= 1 || beside_axis < 'a' || beside_axis > 'z' ||
               listed("pos position vel velocity coord", part);
    };
    for (const char axis : {'x', 'y', 'z'}) {
        if (name.size() == 1 && name[0] == axis) return axis;
        if (name.size() < 2) continue;
        if (name.back() == axis &&
            is_qualifier(name.substr(0, name.size() - 1), name[name.size() - 2]))
            return axis;
        if (name.front() == axis && is_qualifier(name.substr(1), name[1])) return axis;
    }
    return 0;
}

bool means_the_same(const std::string& present, const std::string& wanted) {
    if (present.empty()) return false;
    if (axis_named_by(wanted) != 0) return axis_named_by(present) == axis_named_by(wanted);
    return present.starts_with(wanted) || wanted.starts_with(present) ||
           (wanted == "mass" && (present == "weight" || present.starts_with("m_")));
}

}  // namespace

bool may_take_in_order(const std::vector<std::string>& present,
                       const std::vector<std::string>& wanted) {
    std::vector<std::string> wanted_names(wanted.size());
    std::ranges::transform(wanted, wanted_names.begin(), bare_column_name);
    bool has_known_name = false;
    for (size_t place = 0; place < present.size(); ++place) {
        const std::string name = bare_column_name(present[place]);
        const auto is_meant = [&](const std::string& other) { return means_the_same(name, other); };
        if (place < wanted.size() && is_meant(wanted_names[place])) {
            has_known_name = true;
        } else if (std::ranges::any_of(wanted_names, is_meant)) {
            return false;
        }
    }
    // Any columns can serve as axes, but where one is a mass, say, the names must show which.
    const auto axes = std::ranges::count_if(wanted_names, axis_named_by);
    const bool is_mixed = axes > 0 && axes < std::ssize(wanted);
    return has_known_name || !is_mixed || std::ranges::all_of(present, [](const std::string& name) {
               return parse_number(name).has_value();
           });
}

}  // namespace runnel
