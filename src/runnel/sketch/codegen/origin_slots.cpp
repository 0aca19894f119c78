#include "runnel/sketch/codegen/origin_slots.hpp"

namespace runnel {

int origin_count(const GlslType& type) {
    return type.columns > 1 ? 1 : type.rows;
}

std::string origin_type(int count) {
    return GlslType{GlslType::Base::int32, count}.name();
}

std::string Origins::fitted(int components) const {
    if (!code.empty() && size == components) return code;
    const std::string one = code.empty() ? "0" : size == 1 ? code : "rn_any(" + code + ")";
    return components == 1 ? one : format_text("{}({})", origin_type(components), one);
}

void Origins::inherit(const Origins& operand, bool mixes) {
    if (operand.code.empty()) return;
    const std::string more = mixes ? Origins{operand.fitted(1)}.fitted(size) : operand.fitted(size);
    code = code.empty() ? more : format_text("rn_either({}, {})", code, more);
}

OriginSlots::OriginSlots(CheckedCode& code) : code_(code), tree_(code.tree()) {
    for (const SyntaxTree::Function& function : tree_.functions) add_parameters(function);
}

bool OriginSlots::is_traced(size_t function) const {
    return code_.is_editable(tree_.functions[tree_.functions[function].first_declaration].name);
}

void OriginSlots::add_parameters(const SyntaxTree::Function& function) {
    for (size_t index = 0; index < function.parameters.size(); ++index) {
        const size_t parameter = function.parameters[index];
        // A prototype and its definition share their slots.
        alias_[parameter] = tree_.functions[function.first_declaration].parameters[index];
        const SyntaxTree::Variable& variable = tree_.variables[parameter];
        if (!variable.type.is_real() || !is_traced(function.first_declaration)) continue;
        const Origins origins = of_variable(parameter);
        code_.edits.before[function.close] +=
            format_text(", {}{} {}", variable.is_output ? "inout " : "", origin_type(origins.size),
                        origins.code);
    }
}

Origins OriginSlots::of_variable(size_t index) {
    const SyntaxTree::Variable& variable = tree_.variables[index];
    if (variable.is_shared) {
        const std::string word = format_text("rn_shared_word({})", index);
        return {.code = "rn_published(" + word + ")", .is_variable = true, .word = word};
    }
    if (!has_reals(variable.type)) return {};
    return slot(std::to_string(alias_.contains(index) ? alias_.at(index) : index), variable.type);
}

Origins OriginSlots::of_member(const std::string& struct_name, const Member& member) {
    if (!has_reals(member.type)) return {};
    Origins origins = slot(struct_name + "." + member.name, member.type);
    origins.is_common = true;
    return origins;
}

Origins OriginSlots::of_result(size_t function) {
    const SyntaxTree::Function& declared = tree_.functions[function];
    return slot(format_text("result {}", declared.first_declaration), declared.result);
}

Origins OriginSlots::slot(const std::string& key, const GlslType& type) {
    const size_t next = sizes_.size();
    const size_t index = key.empty() ? next : slot_of_key_.try_emplace(key, next).first->second;
    if (index == next) {
        sizes_.push_back(origin_count(type));
        joined_.push_back(index);
    }
    return {.code = format_text("rn_origin_{}", index),
            .size = sizes_[index],
            .is_variable = true,
            .is_common = type.array_depth > 0,
            .slot = index};
}

size_t OriginSlots::root_of(size_t slot) const {
    while (joined_[slot] != slot) slot = joined_[slot];
    return slot;
}

void OriginSlots::join(const Origins& first, const Origins& second) {
    if (!first.slot || !second.slot || first.size != second.size) return;
    const size_t root = root_of(*first.slot);
    joined_[root_of(*second.slot)] = root;
}

std::pair<std::string, std::string> OriginSlots::call_for(const GlslType& type,
                                                          const Origins& value,
                                                          const Origins& target) {
    const int count = origin_count(type);
    const bool publishes = !target.word.empty();
    const bool merges = !publishes && (target.is_common || target.size != count);
    const std::string function = publishes ? "rn_publish" : merges ? "rn_merge" : "rn_trace";
    overloads_.insert({{"FUNCTION", function},
                       {"PUBLISHES", flag(publishes)},
                       {"MERGES", flag(merges)},
                       {"TYPE", type.name()},
                       {"ORIGINS", origin_type(count)},
                       {"TARGET", publishes ? "int" : "inout " + origin_type(target.size)},
                       {"TARGETTYPE", origin_type(target.size)},
                       {"SPREADS", flag(target.size != count)},
                       {"COLUMNS", std::to_string(type.columns)},
                       {"DOUBLES", flag(type.base == GlslType::Base::float64)},
                       {"PADDING", padding_to_four(type.rows)}});
    return {function + "(", format_text(", {}, {}, {})", publishes ? target.word : target.code,
                                        value.fitted(count), value.is_tested ? 0 : value.site)};
}

void OriginSlots::store(const SyntaxTree::Expression& expression, const GlslType& type,
                        const Origins& value, const Origins& target) {
    const auto [opening, closing] = call_for(type, value, target);
    if (expression.kind == SyntaxTree::Expression::Kind::sequence) code_.wrap(expression, "(", ")");
    if (expression.type != type) code_.wrap(expression, type.name() + "(", ")");
    code_.wrap(expression, opening, closing);
}

std::string OriginSlots::stored(const std::string& glsl, const GlslType& type, const Origins& value,
                                const Origins& target) {
    const auto [opening, closing] = call_for(type, value, target);
    return opening + glsl + closing;
}

SourceText OriginSlots::support(const Slots& slots, Lists lists) const {
    lists["OVERLOAD"].assign(overloads_.begin(), overloads_.end());
    std::vector<Slots>& declared = lists["SLOT"];
    for (size_t index = 0; index < sizes_.size(); ++index) {
        declared.push_back({{"NUMBER", std::to_string(index)},
                            {"ROOT", std::to_string(root_of(index))},
                            {"ORIGINS", origin_type(sizes_[index])}});
    }
    return fill_template("sketch/codegen/origins.glsl", slots, lists);
}

}  // namespace runnel
