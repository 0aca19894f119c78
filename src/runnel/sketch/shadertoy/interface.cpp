#include "runnel/sketch/shadertoy/interface.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"
#include "runnel/glsl/declarations.hpp"

namespace runnel {
namespace {

constexpr std::string_view interface_qualifiers =
    "uniform varying in out layout flat smooth noperspective centroid sample invariant precise "
    "lowp mediump highp";

std::string joined_tokens(const std::vector<Token>& tokens, size_t first, size_t end) {
    std::string text;
    for (size_t at = first; at < end; ++at) text += token_at(tokens, at).text;
    return text;
}

size_t after_array_sizes(const std::vector<Token>& tokens, size_t at) {
    while (token_at(tokens, at) == "[") at = after_brackets(tokens, at);
    return at;
}

}  // namespace

std::string InterfaceVariable::written_name() const {
    return name.starts_with(own_name_prefix) ? name.substr(own_name_prefix.size()) : name;
}

ShaderInterface::ShaderInterface(SourceText& code) : code_(code), tokens_(tokenize(code)) {
    std::erase_if(tokens_, [](const Token& token) { return token.in_directive; });
    for (size_t at = 0; at < tokens_.size();) at = read_statement(at);
    const Declarations declarations(tokens_);
    for (const Declaration& declared : declarations.all()) {
        if (declared.kind == Declaration::Kind::member) members_.push_back(declared.at);
    }
}

size_t ShaderInterface::read_statement(size_t start) {
    using Storage = InterfaceVariable::Storage;
    std::optional<Storage> storage;
    std::string layout;
    size_t at = start;
    while (token_at(tokens_, at).is_one_of(interface_qualifiers)) {
        const Token& word = tokens_[at++];
        if (word == "uniform") storage = Storage::uniform;
        if (word.is_one_of("varying in") && !storage) storage = Storage::input;
        if (word == "out") storage = Storage::output;
        if (word != "layout") continue;
        const size_t end = after_brackets(tokens_, at);
        layout = joined_tokens(tokens_, at + 1, end - 1);
        at = end;
    }
    if (storage && token_at(tokens_, at) == "struct") {
        for (size_t word = start; word < at; ++word) edits_[word] = "";
    } else if (storage && token_at(tokens_, at + 1) == "{") {
        throw_input_error(code_[tokens_[at].line],
                          "nothing fills a block of uniforms or inputs here; declare each of its "
                          "members by itself");
    } else if (storage) {
        read_variables({.storage = *storage, .layout = layout, .start = start}, at);
    }
    while (at < tokens_.size() && !tokens_[at].is_one_of("; {")) ++at;
    return std::max(at + 1, after_brackets(tokens_, at));
}

void ShaderInterface::read_variables(InterfaceVariable first, size_t type) {
    first.at = after_array_sizes(tokens_, type + 1);
    first.type = joined_tokens(tokens_, type, first.at);
    std::vector<InterfaceVariable> listed;
    for (InterfaceVariable variable = first; token_at(tokens_, variable.at).is_name();) {
        const size_t after = after_array_sizes(tokens_, variable.at + 1);
        const bool has_value = token_at(tokens_, after) == "=";
        variable.name = tokens_[variable.at].text;
        variable.is_array = first.at > type + 1 || after > variable.at + 1;
        variable.value = has_value ? after + 1 : after;
        variable.end = has_value ? end_of_expression(tokens_, after) : after;
        if (has_value && variable.value == variable.end) return;
        listed.push_back(variable);
        const Token& last = token_at(tokens_, variable.end);
        if (last == ";") variables_.insert(variables_.end(), listed.begin(), listed.end());
        if (last != ",") return;
        variable.start = variable.at = variable.end + 1;
    }
}

const SourceLine& ShaderInterface::line_of(const InterfaceVariable& variable) const {
    return code_[tokens_[variable.at].line];
}

std::string ShaderInterface::comment_of(const InterfaceVariable& variable) const {
    const size_t number = tokens_[variable.end - 1].line;
    const auto semicolon =
        std::find(tokens_.begin() + static_cast<std::ptrdiff_t>(variable.end), tokens_.end(), ";");
    if (semicolon + 1 != tokens_.end() && semicolon[1].line == number) return {};
    std::string_view line = code_[number].written;
    const size_t opening = std::min(line.find("//"), line.find("/*"));
    if (opening == std::string_view::npos) return {};
    line.remove_prefix(opening + 2);
    return std::string(trim(line.substr(0, line.find("*/"))));
}

bool ShaderInterface::is_variable(size_t at, const std::string& name) const {
    return tokens_[at] == name && token_at(tokens_, at - 1) != "." &&
           token_at(tokens_, at + 1) != "(" && !std::ranges::binary_search(members_, at);
}

bool ShaderInterface::uses(const std::string& name) const {
    for (size_t at = 0; at < tokens_.size(); ++at) {
        if (is_variable(at, name) &&
            std::ranges::count(variables_, at, &InterfaceVariable::at) == 0) {
            return true;
        }
    }
    return false;
}

void ShaderInterface::rename(const std::string& name, const std::string& new_name) {
    for (size_t at = 0; at < tokens_.size(); ++at) {
        if (is_variable(at, name)) edits_[at] = new_name;
    }
}

void ShaderInterface::replace(const InterfaceVariable& variable, const std::string& statements) {
    for (size_t at = variable.start; at <= variable.end; ++at) edits_[at] = "";
    edits_[variable.at] = statements;
}

void ShaderInterface::make_global(const InterfaceVariable& variable, const std::string& value) {
    const std::string declared =
        variable.type + " " + edits_.try_emplace(variable.at, variable.name).first->second;
    if (!value.empty()) return replace(variable, declared + " = " + value + ";");
    for (size_t at = variable.start; at < variable.at; ++at) edits_[at] = "";
    edits_[variable.at] = declared;
    edits_[variable.end] = ";";
}

void ShaderInterface::apply() {
    // Any of a list may have been taken out, so each of the others becomes a statement of its own.
    constexpr std::array keywords{"uniform", "in", "out"};
    for (const InterfaceVariable& variable : variables_) {
        if (edits_.contains(variable.end)) continue;
        edits_[variable.end] = ";";
        if (variable.start != variable.at) continue;
        std::string& name = edits_.try_emplace(variable.at, variable.name).first->second;
        name = format_text("{} {} {}", keywords.at(static_cast<size_t>(variable.storage)),
                           variable.type, name);
    }
    apply_edits(code_, tokens_, edits_);
}

}  // namespace runnel
