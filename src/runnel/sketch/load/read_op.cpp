#include "runnel/sketch/load/read_op.hpp"

#include "runnel/core/named.hpp"
#include "runnel/registry/registry.hpp"
#include "runnel/sketch/load/read_field.hpp"

namespace runnel {

void read_op_entry(const TomlValue& entry, const Sketch& sketch,
                   const std::filesystem::path& /*folder*/, const FileReader& /*read*/,
                   PassSpec& pass) {
    const Op& op = registered_ops()[entry.at("op").choice(names_of(registered_ops()))];
    OpPassSpec& body = pass.body.emplace<OpPassSpec>(OpPassSpec{op.name});
    if (pass.name.empty()) pass.name = op.name;
    if (pass.writes.size() > op.outputs.size()) {
        entry.at("writes").reject(
            format_text("{} gives only these results: {}", op.name, fmt::join(op.outputs, ", ")));
    }
    if (const TomlValue* inputs = entry.find("inputs")) {
        for (const TomlValue& name : inputs->list()) {
            body.inputs.push_back(field_named_by(name, sketch).name);
        }
    }
    for (const auto* names : {&body.inputs, &pass.writes}) {
        for (const std::string& name : *names) {
            if (!find_named(sketch.fields, name)->type.is_array) continue;
            entry.reject(format_text("an op cannot use '{}', whose cells are arrays", name));
        }
    }
    const TomlValue* options = entry.find("options");
    if (options == nullptr) return;
    options->allow_only(names_of(op.options));
    const std::vector<std::string> params = names_of(sketch.params);
    for (const TomlValue& given : options->table()) {
        const OptionForm form = require_named(op.options, given.name, "option").form();
        auto& value = body.options[given.name];
        if (form == OptionForm::flag) {
            value.emplace<bool>(given.flag());
        } else if (form == OptionForm::text && given.type == TomlValue::Type::text) {
            value.emplace<std::string>(given.text());
        } else if (given.type != TomlValue::Type::list) {
            value.emplace<Formula>(given.formula(params));
        } else {
            auto& list = value.emplace<std::vector<Formula>>();
            for (const TomlValue& number : given.list()) list.push_back(number.formula(params));
        }
    }
}

}  // namespace runnel
