#include "runnel/sketch/load/read_param.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

using Type = TomlValue::Type;
using Names = std::vector<std::string>;

/// In the order of OptionType.
const Names param_types{"int", "float", "double", "bool", "choice", "life-rule"};
const Names vector_types{"color", "vec2",  "vec3",  "vec4",  "ivec2",
                         "ivec3", "ivec4", "dvec2", "dvec3", "dvec4"};

OptionType type_of_default(const TomlValue& value) {
    switch (value.type) {
        case Type::integer: return OptionType::integer;
        case Type::real: return OptionType::real;
        case Type::boolean: return OptionType::boolean;
        case Type::text: return OptionType::choice;
        default: value.reject("a default must be a number, a list of numbers, true, false or text");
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

bool declares_vector(const TomlValue& entry) {
    const TomlValue& value = *entry.exactly_one_of({"default", "value"}).first;
    if (value.type == Type::list) return true;
    if (const auto* type = entry.find("type"))
        return type->choice(concatenated(param_types, vector_types)) >= param_types.size();
    return value.text_value.starts_with('#') && entry.find("choices") == nullptr;
}

TomlValue number_entry(const TomlValue& owner, const std::string& key, double number) {
    return {.name = key, .origin = owner.origin, .type = Type::real, .number_value = number};
}

/// A vector param's entry, which it splits into an ordinary entry for each component.
class VectorEntry {
public:
    explicit VectorEntry(const TomlValue& entry)
        : entry_(entry), values_(*entry.exactly_one_of({"default", "value"}).first) {
        const TomlValue* type = entry.find("type");
        if (type != nullptr) type->choice(concatenated({"int", "float", "double"}, vector_types));
        for (const char* key : {"tune", "choices"}) {
            if (const auto* found = entry.find(key))
                found->reject(format_text("a vector cannot have '{}'", key));
        }
        type_ = entry.text_or_empty("type");
        if (values_.type == Type::text && (type == nullptr || is_color())) read_hex();
        const size_t count = values_.children.size();
        if (values_.type != Type::list || count < (is_color() ? 3 : 2) || count > 4) {
            values_.reject(is_color() ? "a colour is text such as \"#ff8800\", or 3 or 4 numbers"
                                      : "a vector is a list of 2 to 4 numbers");
        }
        if (type_.find("vec") != std::string::npos && !type_.ends_with(std::to_string(count)))
            values_.reject(format_text("a {} has {} numbers, not {}", type_, type_.back(), count));
        for (const TomlValue& value : values_.children) {
            if (value.type != Type::text) value.number();
        }
    }

    bool is_color() const { return type_ == "color"; }

    std::vector<TomlValue> components() const {
        std::vector<TomlValue> entries;
        for (size_t index = 0; index < values_.children.size(); ++index) {
            TomlValue& component = entries.emplace_back(
                TomlValue{format_text("{}.{}", entry_.name, (is_color() ? "rgba" : "xyzw")[index]),
                          entry_.origin});
            std::vector<TomlValue>& keys = component.children;
            keys.push_back(values_.children[index]);
            keys.push_back({"type", entry_.origin, Type::text, 0, component_type()});
            if (const auto* constant = entry_.find("const")) keys.push_back(*constant);
            for (const std::string key : {"min", "max"}) {
                if (const auto* limit = entry_.find(key)) {
                    keys.push_back(limit_of(*limit, index));
                } else if (is_color()) {
                    keys.push_back(number_entry(entry_, key, key == "min" ? 0 : 1));
                }
            }
        }
        return entries;
    }

private:
    void read_hex() {
        type_ = "color";
        const auto channels = parse_hex_color(values_.text());
        if (!channels) return;
        values_.type = Type::list;
        for (const double channel : *channels)
            values_.children.push_back(number_entry(values_, values_.name, channel));
    }

    std::string component_type() const {
        const bool all_whole = std::ranges::all_of(
            values_.children, [](const TomlValue& value) { return value.type == Type::integer; });
        if (type_.empty()) return all_whole ? "int" : "float";
        return type_[0] == 'i' ? "int" : type_[0] == 'd' ? "double" : "float";
    }

    const TomlValue& limit_of(const TomlValue& limit, size_t index) const {
        if (limit.type != Type::list) return limit;
        if (limit.children.size() != values_.children.size()) {
            limit.reject(format_text("'{}' is one number, or a list of {}", limit.name,
                                     values_.children.size()));
        }
        return limit.children[index];
    }

    const TomlValue& entry_;
    TomlValue values_;
    std::string type_;
};

/// Adds the vector itself, and then its components.
void read_vector_param(const TomlValue& entry, const Names& param_names, bool in_doubles,
                       std::vector<ParamSpec>& params) {
    const VectorEntry vector(entry);
    ParamSpec whole{{entry.name, entry.text_or_empty("doc"), OptionType::real, 0.0}, entry.origin};
    whole.is_color = vector.is_color();
    const auto first = std::ssize(params);
    Names squares;
    for (const TomlValue& component : vector.components()) {
        whole.type = params.emplace_back(read_param(component, param_names, in_doubles)).type;
        whole.components.push_back(component.name);
        squares.push_back(format_text("{0} * {0}", component.name));
    }
    whole.derived = Formula::parse(format_text("sqrt({})", fmt::join(squares, " + ")));
    params.insert(params.begin() + first, std::move(whole));
}

}  // namespace

std::vector<ParamSpec> read_params(const TomlValue& table, bool in_doubles) {
    Names names;
    for (const TomlValue& entry : table.table()) {
        check_name(entry.name, entry.origin, "param");
        if (entry.type != Type::table) {
            entry.reject(
                entry.is_from_dict
                    ? format_text("write a param as '{}': {{'default': ...}}", entry.name)
                    : format_text("write a param as {} = {{ default = ... }}", entry.name));
        }
        entry.allow_only(
            {"default", "value", "type", "min", "max", "choices", "doc", "const", "tune"});
        names.push_back(entry.name);
        if (declares_vector(entry))
            names = concatenated(names, names_of(VectorEntry(entry).components()));
    }
    std::vector<ParamSpec> params;
    for (const TomlValue& entry : table.table()) {
        if (declares_vector(entry)) {
            read_vector_param(entry, names, in_doubles, params);
        } else {
            params.push_back(read_param(entry, names, in_doubles));
        }
    }
    return params;
}

}  // namespace runnel
