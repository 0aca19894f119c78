#pragma once

#include "runnel/glsl/syntax_tree.hpp"
#include "runnel/sketch/codegen/checked_shader.hpp"

namespace runnel {

/// A finished shader, read again so that checks can be put around the expressions of its last
/// part: the names that the user sees, and the user's code.
class CheckedCode {
public:
    using Expression = SyntaxTree::Expression;

    /// The part to edit starts at the line of this index. The shader must outlive the object.
    CheckedCode(const Shader& shader, size_t first_line);

    const SyntaxTree& tree() const { return tree_; }
    const std::vector<Token>& tokens() const { return tokens_; }
    const Expression& part(const Expression& whole, size_t index) const {
        return tree_.expressions[whole.parts.at(index)];
    }
    /// The expression's operator or name.
    const std::string& word(const Expression& expression) const {
        return tokens_[expression.at].text;
    }
    /// The tokens from `first` to `last`, without the edits.
    std::string text_of(size_t first, size_t last) const;

    bool is_editable(size_t token) const { return tokens_[token].line >= first_line_; }
    bool is_users(size_t token) const { return is_users_line_[tokens_[token].line]; }

    /// The number of the site on this token's line.
    int site(size_t token, CheckSite::Kind kind, const std::string& name);
    void wrap(const Expression& expression, const std::string& opening,
              const std::string& closing) {
        edits.wrap(expression.first, expression.last, opening, closing);
    }
    /// The shader with the edits, and with `support` ahead of the edited part.
    CheckedShader finish(const SourceText& support);

    CodeEdits edits;

private:
    const Shader& shader_;
    size_t first_line_;
    SourceText expanded_;
    std::vector<Token> tokens_;
    SyntaxTree tree_;
    std::vector<bool> is_users_line_;
    std::vector<CheckSite> sites_;
    std::map<std::tuple<size_t, CheckSite::Kind, std::string>, int> site_numbers_;
};

/// These add the `Checks` of their names. They take the slots and lists of the shader's templates.
CheckedShader check_accesses(CheckedCode& code, const Slots& slots, Lists lists);
CheckedShader trace_origins(CheckedCode& code, const Slots& slots, Lists lists,
                            const std::vector<std::string>& fields);

}  // namespace runnel
