#pragma once

#include "runnel/sketch/codegen/checked_code.hpp"

namespace runnel {

/// The origins of an expression's value: for each component, the site that made it NaN or
/// infinite, or else 0. A matrix has one in all, and an array those of one item.
struct Origins {
    /// GLSL for an int or ivec of `size`, valid just after the expression has run. Empty for zeros.
    std::string code;
    int size = 1;
    /// Otherwise `code` has only what a component would inherit, if a test finds it not finite.
    /// One that inherits nothing has `site` as its origin.
    bool is_tested = true;
    int site = 0;
    /// `code` can be assigned to.
    bool is_variable = false;
    /// Several values share that variable, as an array's items do. It has the latest origin.
    bool is_common = false;
    /// The slot that `code` names or is a part of.
    std::optional<size_t> slot;
    /// For a value in shared memory, GLSL for the word of the record that has its origin.
    std::string word;

    /// The code as so many components.
    std::string fitted(int components) const;
    /// Adds to what is inherited. With `mixes`, each component inherits from all the operand's.
    void inherit(const Origins& operand, bool mixes);
};

/// Whether the type is real, or an array of reals.
inline bool has_reals(const GlslType& type) {
    return type.base >= GlslType::Base::float32;
}

/// The number of origins that a value of this type has.
int origin_count(const GlslType& type);
std::string origin_type(int count);

/// The variables that hold origins, and the calls of sketch/codegen/origins.glsl that set them.
class OriginSlots {
public:
    /// Gives each traced function a parameter for the origins of each of its real ones.
    explicit OriginSlots(CheckedCode& code);

    /// A function takes its arguments' origins, unless code that is not edited may call it.
    bool is_traced(size_t function) const;
    Origins of_variable(size_t index);
    /// All the structs of one type share a slot for each member, so copying one needs no code.
    Origins of_member(const std::string& struct_name, const Member& member);
    Origins of_result(size_t function);
    /// The slot for values of this type that goes by `key`. An empty key gives a new one.
    Origins slot(const std::string& key, const GlslType& type);
    /// Makes two slots one, since an array is copied from one to the other.
    void join(const Origins& first, const Origins& second);
    /// Tests the expression's value as a `type`, and has its origins put into `target`.
    void store(const SyntaxTree::Expression& expression, const GlslType& type, const Origins& value,
               const Origins& target);
    /// The same for a value that is given as GLSL, which it returns with the test around it.
    std::string stored(const std::string& glsl, const GlslType& type, const Origins& value,
                       const Origins& target);

    SourceText support(const Slots& slots, Lists lists) const;

private:
    void add_parameters(const SyntaxTree::Function& function);
    /// The text before and after a value, in the call that stores its origins.
    std::pair<std::string, std::string> call_for(const GlslType& type, const Origins& value,
                                                 const Origins& target);
    size_t root_of(size_t slot) const;

    CheckedCode& code_;
    const SyntaxTree& tree_;
    /// For each parameter, the same one in its function's first declaration.
    std::map<size_t, size_t> alias_;
    std::map<std::string, size_t> slot_of_key_;
    std::vector<int> sizes_;
    /// For each slot, itself or one that it has joined.
    std::vector<size_t> joined_;
    std::set<Slots> overloads_;
};

}  // namespace runnel
