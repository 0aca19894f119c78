#include "runnel/glsl/syntax_tree.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"

namespace runnel {

using ExpressionKind = SyntaxTree::Expression::Kind;

bool SyntaxTree::sets_argument(const Expression& call, std::string_view name, size_t index) const {
    if (call.function) return variables[functions[*call.function].parameters.at(index)].is_output;
    if (listed("umulExtended imulExtended", name)) return index >= 2;
    return listed("modf frexp uaddCarry usubBorrow", name) && index + 1 == call.parts.size();
}

void TreeBuilder::add(ExpressionKind kind, size_t at, const Operand& result) {
    SyntaxTree::Expression added{kind, result.type, result.first, result.last, at, result.constant};
    while (!open_.empty() && tree_.expressions[open_.back()].first >= result.first) {
        tree_.expressions[open_.back()].is_part = true;
        added.parts.push_back(open_.back());
        open_.pop_back();
    }
    std::ranges::reverse(added.parts);
    open_.push_back(tree_.expressions.size());
    tree_.expressions.push_back(std::move(added));
}

void TreeBuilder::add_variable_use(const std::string& key, const Operand& result) {
    add(ExpressionKind::variable, result.first, result);
    const auto found = variable_of_key_.find(key);
    if (found != variable_of_key_.end()) last().variable = found->second;
}

void TreeBuilder::add_call(size_t declared_at, const Operand& result) {
    add(ExpressionKind::call, result.first, result);
    last().function = function_of_name_.at(declared_at);
}

void TreeBuilder::fix_last() {
    last().is_fixed = true;
    open_.pop_back();
}

size_t TreeBuilder::declare(const std::string& key, SyntaxTree::Variable variable) {
    tree_.variables.push_back(std::move(variable));
    return variable_of_key_[key] = tree_.variables.size() - 1;
}

size_t TreeBuilder::declare(size_t declared_at, SyntaxTree::Function function) {
    const size_t index = tree_.functions.size();
    function.first_declaration = function_of_name_.try_emplace(declared_at, index).first->second;
    tree_.functions.push_back(std::move(function));
    return index;
}

SyntaxTree TreeBuilder::finish(std::map<std::string, std::vector<Member>> structs) {
    tree_.structs = std::move(structs);
    std::for_each(tree_.expressions.rbegin(), tree_.expressions.rend(), [&](auto& whole) {
        // An integer constant may be an offset of textureOffset(), which must stay one.
        whole.is_fixed |= (whole.initialized && tree_.variables[*whole.initialized].is_constant) ||
                          (whole.is_constant && whole.type.is_integer());
        for (const size_t part : whole.parts) tree_.expressions[part].is_fixed = whole.is_fixed;
    });
    return std::move(tree_);
}

std::optional<GlslType> texture_result(std::string_view name, const GlslType& sampler) {
    if (!sampler.struct_name.starts_with("sampler")) return std::nullopt;
    if (name == "textureSize")
        return builtin_type(listed("sampler2D samplerCube", sampler.struct_name) ? "ivec2"
                                                                                 : "ivec3");
    if (name == "textureQueryLevels") return builtin_type("int");
    return builtin_type(name == "textureQueryLod" ? "vec2" : "vec4");
}

}  // namespace runnel
