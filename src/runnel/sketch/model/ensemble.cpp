#include "runnel/sketch/model/ensemble.hpp"

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

constexpr int64_t max_members = int64_t{1} << 20;

/// Adds the params whose formulas name one of these.
void add_followers(const Sketch& sketch, NameSet& names) {
    const auto is_listed = [&](const std::string& name) { return names.contains(name); };
    for (size_t before = 0; before != names.size();) {
        before = names.size();
        for (const ParamSpec& param : sketch.params) {
            const auto& formula = param.derived ? param.derived : param.default_formula;
            if (formula && std::ranges::any_of(formula->names(), is_listed))
                names.insert(param.name);
        }
    }
}

}  // namespace

Variation variation_of(const Sketch& sketch, const Sweep& sweep) {
    Variation variation{!sweep.empty()};
    NameSet swept;
    for (const auto& [name, values] : sweep) {
        if (!swept.insert(name).second) throw_input_error("'{}' is swept twice", name);
        if (values.empty()) throw_input_error("the sweep of '{}' has no values", name);
        variation.members *= std::ssize(values);
        if (variation.members > max_members)
            throw_input_error("an ensemble has at most {} members", max_members);
        if (name == "seed" && find_named(sketch.params, name) == nullptr) {
            variation.varies_seed = true;
            continue;
        }
        NameSet changed;
        for (const std::string& text : values) {
            for (const auto& [part, value] : by_component(sketch, {{name, text}})) {
                parse_setting(sketch, part, value);
                if (part != name && std::ranges::count(sweep, part, &Sweep::value_type::first) > 0)
                    throw_input_error("'{}' is swept twice", part);
                changed.insert(part);
            }
        }
        add_followers(sketch, changed);
        for (const std::string& fixed : structural_params(sketch)) {
            if (!changed.contains(fixed)) continue;
            throw_input_error(
                "'{}' cannot be swept: the members share their kernels, and '{}' is const, or sets "
                "a shape, radius, repeat or storage. Make a run for each value",
                name, fixed);
        }
        variation.params.merge(changed);
    }
    return variation;
}

std::map<std::string, std::string> member_settings(const Sweep& sweep, int64_t member) {
    std::map<std::string, std::string> settings;
    for (int64_t axis = std::ssize(sweep) - 1; axis >= 0; --axis) {
        const auto& [name, values] = sweep[axis];
        settings[name] = values[member % std::ssize(values)];
        member /= std::ssize(values);
    }
    return settings;
}

std::string describe_member(const Sweep& sweep, int64_t member) {
    std::vector<std::string> parts;
    for (const auto& [name, text] : member_settings(sweep, member))
        parts.push_back(format_text("{}={}", name, text));
    return format_text("member {} ({})", member, fmt::join(parts, ", "));
}

}  // namespace runnel
