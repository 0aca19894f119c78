#include "runnel/sketch/load/bound_names.hpp"

#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel {
namespace {

std::string bound_text(const TomlValue& entry, const Sketch& sketch) {
    if (entry.type == TomlValue::Type::boolean) return entry.flag() ? "true" : "false";
    if (entry.type == TomlValue::Type::integer)
        return format_text(fmt::runtime(entry.number() < 0 ? "({:.0f})" : "{:.0f}"),
                           entry.number());
    if (entry.type == TomlValue::Type::real) return format_text("({:.17e})", entry.number());
    const std::vector<std::string> known =
        concatenated(names_of(sketch.fields), visible_param_names(sketch));
    if (std::ranges::count(known, entry.text()) == 0 &&
        metric_called(sketch, entry.text()) == nullptr)
        entry.reject(unknown("field, param or metric", entry.text(), known));
    return entry.text();
}

void replace_texts(TomlValue& value, const Bindings& bindings) {
    for (TomlValue& child : value.children) replace_texts(child, bindings);
    const TomlValue* bound =
        value.type == TomlValue::Type::text ? find_named(bindings, value.text_value) : nullptr;
    if (bound == nullptr) return;
    const std::string key = value.name;
    value = *bound;
    value.name = key;
}

}  // namespace

TomlValue with_bound_fields(TomlValue entry, const Bindings& inherited) {
    for (TomlValue& key : entry.children) {
        if (listed("writes scatters inputs over position others bind", key.name))
            replace_texts(key, inherited);
    }
    return entry;
}

void bind_names(const TomlValue* table, const Bindings& inherited, const Sketch& sketch,
                SourceText& code) {
    const Bindings own = table != nullptr ? table->table() : Bindings{};
    std::map<std::string, std::string> bound;
    NameSet targets;
    for (const Bindings* entries : {&own, &inherited}) {
        for (const TomlValue& entry : *entries)
            targets.insert(bound.emplace(entry.name, bound_text(entry, sketch)).first->second);
    }
    if (bound.empty()) return;

    const std::vector<Token> tokens = tokenize(code);
    const Declarations declarations(tokens);
    std::set<size_t> members;
    for (const Declaration& declared : declarations.all()) {
        if (declared.kind == Declaration::Kind::member) members.insert(declared.at);
    }
    TokenEdits edits;
    NameSet used;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const std::string& name = tokens[at].text;
        const bool is_member = token_at(tokens, at - 1) == ".";
        const bool names_field = is_member &&
                                 token_at(tokens, at - 2).is_one_of("next other child") &&
                                 !declarations.is_own(at - 2);
        if (members.contains(at) || (is_member && !names_field)) continue;
        if (!is_member && declarations.is_own(at)) {
            // The code's own variable would otherwise hide the field that takes a bound name's
            // place.
            if (targets.contains(name)) edits[at] = "rn_own_" + name;
        } else if (bound.contains(name)) {
            edits[at] = bound.at(name);
            used.insert(name);
        }
    }
    for (const TomlValue& entry : own) {
        if (!used.contains(entry.name))
            entry.reject(
                format_text("the code never uses '{}'; write bind = {{ NAME_IN_CODE = \"FIELD\" }}",
                            entry.name));
    }
    apply_edits(code, tokens, edits);
}

}  // namespace runnel
