#include "runnel/sketch/analysis/items_read.hpp"

#include "runnel/sketch/analysis/known_calls.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

/// The constant params and their choices, and the field itself for the sake of its `length()`.
std::map<std::string, KnownValue> values_in_scope(const FieldSpec& field, const Sketch& sketch,
                                                  const ParamValues& params) {
    const NameSet constants = constant_params(sketch);
    std::map<std::string, KnownValue> values;
    for (const ParamSpec& param : sketch.params) {
        for (size_t index = 0; index < param.choices.size(); ++index) {
            values[choice_constant(param, param.choices[index])] =
                KnownValue::of_number(GlslType::Base::int32, static_cast<double>(index));
        }
        const GlslType type = builtin_type(glsl_type_of(param)).value();
        // A real param is a float or a double, as the pass is, and a rule is two numbers in one.
        if (type.is_real() || param.type == OptionType::life_rule) continue;
        std::vector<KnownValue> parts;
        for (const auto& name : param.is_vector() ? param.components : std::vector{param.name}) {
            parts.push_back(constants.contains(name)
                                ? KnownValue::of_number(type.base, params.at(name))
                                : KnownValue{});
        }
        values[param.name] = KnownValue::constructed(type, parts);
    }
    if (field.type.is_array)
        values[field.name] = KnownValue::of_list(std::vector<KnownValue>(field.type.components));
    return values;
}

}  // namespace

std::array<ItemSet, 2> items_read_in_other_rows(const UserCode& code, const FieldSpec& field,
                                                const Sketch& sketch, const ParamValues& params) {
    const int items = field.type.is_array ? field.type.components : 1;
    const ItemSet all = ~ItemSet{0} >> (max_array_items - items);
    if (code.unread_line || code.read_anywhere.contains(field.name) ||
        code.read_of_others.contains(field.name)) {
        return {all, all};
    }
    // A read is the field's macro, with a number for each axis, or has been spelled out with a
    // vector.
    const std::string of_one_item = "rn_item_" + field.name;
    const auto calls =
        find_known_calls(code.text, {field.name, "rn_near_" + field.name, of_one_item},
                         values_in_scope(field, sketch, params));
    if (!calls) return {all, all};

    const size_t slowest = field.shape.size() - 1;
    std::array<ItemSet, 2> read{};
    for (const auto& [name, arguments] : *calls) {
        const bool is_macro = name == field.name;
        if (arguments.size() != (is_macro ? slowest + 1 : name == of_one_item ? 3 : 1))
            return {all, all};
        const std::optional<int> offset =
            is_macro ? arguments[slowest].number() : arguments[0].components.at(slowest);
        const int item = name == of_one_item ? arguments[1].number().value_or(-1) : -1;
        const ItemSet chosen = item >= 0 && item < items ? ItemSet{1} << item : all;
        if (!offset || *offset < 0) read[0] |= chosen;
        if (!offset || *offset > 0) read[1] |= chosen;
    }
    return read;
}

}  // namespace runnel
