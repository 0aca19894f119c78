#include "runnel/sketch/load/read_param.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Type = TomlValue::Type;
using Names = std::vector<std::string>;

/// In the order of OptionType.
const Names param_types{"int", "float", "double", "bool", "choice", "life-rule"};

OptionType type_of_default(const TomlValue& value) {
    switch (value.type) {
        case Type::integer: return OptionType::integer;
        case Type::real: return OptionType::real;
        case Type::boolean: return OptionType::boolean;
        case Type::text: return OptionType::choice;
        default: value.reject("a default must be a number, true, false or text");
    }
}

Names read_choices(const TomlValue& param) {
    const TomlValue* list = param.find("choices");
    if (list == nullptr) {
        param.reject(
            "a default in quotes needs choices = [...]; write a number without quotes, or give a "
            "formula its type");
    }
    std::set<std::string> seen;
    for (const std::string& choice : list->texts()) {
        if (!seen.insert(lower_case(choice)).second) {
            list->reject(format_text("'{}' is there twice; letter case does not tell choices apart",
                                     choice));
        }
    }
    return list->texts();
}

double read_value(const ParamSpec& param, const TomlValue& value) {
    if (value.type == Type::list || value.type == Type::table) {
        value.reject("a param's value is a number, true, false or text");
    }
    try {
        return parse_param(
            param, value.type == Type::text ? value.text() : format_text("{}", value.number_value));
    } catch (const InputError& error) {
        value.reject(error.what());
    }
}

ParamSpec read_param(const TomlValue& entry, const Names& param_names, bool in_doubles) {
    check_name(entry.name, entry.origin, "param");
    if (entry.type != Type::table) {
        entry.reject(format_text("write a param as {} = {{ default = ... }}", entry.name));
    }
    entry.allow_only({"default", "value", "type", "min", "max", "choices", "doc", "const", "tune"});
    ParamSpec param{{entry.name, entry.text_or_empty("doc"), OptionType::real, 0.0}, entry.origin};
    const TomlValue& value = *entry.exactly_one_of({"default", "value"}).first;
    if (value.name == "default") param.type = type_of_default(value);
    if (const auto* type = entry.find("type")) {
        param.type = static_cast<OptionType>(type->choice(param_types));
    }
    if (in_doubles && param.type == OptionType::real) param.type = OptionType::real64;
    if (const auto* min = entry.find("min")) param.min = min->number();
    if (const auto* max = entry.find("max")) param.max = max->number();
    if (param.type == OptionType::choice) param.choices = read_choices(entry);
    if (param.type != OptionType::choice && entry.find("choices") != nullptr) {
        entry.reject("choices go with a default in quotes");
    }
    if (const auto* constant = entry.find("const")) param.constant = constant->flag();
    if (value.name == "value") {
        param.derived = value.formula(param_names);
    } else if (param.type <= OptionType::real64 && value.type == Type::text &&
               !parse_number(trim(value.text()))) {
        param.default_formula = value.formula(param_names);
    } else {
        param.default_value = read_value(param, value);
    }
    if (const auto* tune = entry.find("tune")) {
        if (param.derived || param.default_formula)
            tune->reject("a param that follows from others cannot be tuned");
        for (const TomlValue& candidate : tune->list()) {
            param.candidates.push_back(read_value(param, candidate));
        }
        param.constant = true;
    }
    return param;
}

}  // namespace

std::vector<ParamSpec> read_params(const TomlValue& table, bool in_doubles) {
    std::vector<ParamSpec> params;
    const Names names = names_of(table.table());
    for (const TomlValue& entry : table.table())
        params.push_back(read_param(entry, names, in_doubles));
    return params;
}

}  // namespace runnel
