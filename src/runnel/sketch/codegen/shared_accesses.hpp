#pragma once

#include "runnel/sketch/codegen/checked_code.hpp"

namespace runnel {

/// Has each access to shared memory, and each barrier(), call sketch/codegen/group_checks.glsl.
/// That sees the memory as a row of words, one for each scalar.
class SharedAccesses {
public:
    explicit SharedAccesses(CheckedCode& code);

    /// Takes the expressions in the tree's order, each once its index has been checked.
    void visit(size_t index);
    /// Notes that an index is read. That must come before its check is put around it.
    void read(size_t index);
    /// The template's GLSL; empty if the code has neither shared memory nor barriers.
    SourceText support(Slots slots, Lists lists);
    const std::vector<int>& barriers() const { return barriers_; }

private:
    using Expression = SyntaxTree::Expression;

    /// A shared variable, or a part of one.
    struct Place {
        std::string variable;
        /// GLSL for its first word, and for a part of the same type that has only zeros as indices.
        std::string word;
        std::string example;
        /// The words that a swizzle picks, counted from `word`.
        std::vector<size_t> picked;
        /// The last index that is known only at run time, and the variable that keeps its value.
        const Expression* last_index = nullptr;
        std::string kept_index;
    };

    std::string words_in(const GlslType& type, const std::string& example) const;
    Place indexed(Place place, const Expression& element);
    Place selected(Place place, const Expression& member) const;
    void visit_call(const Expression& call);
    /// Notes an access to the expression of this index, if it is shared, once `user` has run.
    void touch(size_t index, std::string_view kind, const Expression& user);

    CheckedCode& code_;
    /// By the index of the expression.
    std::map<size_t, Place> places_;
    /// GLSL for the count of all words.
    std::string all_words_ = "0";
    int kept_indices_ = 0;
    std::set<std::string> passed_types_;
    std::vector<int> barriers_;
};

}  // namespace runnel
