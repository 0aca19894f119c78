#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "runnel/glsl/glsl_type.hpp"

namespace runnel {

/// What a variable's name means in a user's GLSL.
struct Symbol {
    GlslType type;
    /// These three flags mean the same as in Operand.
    bool constant = false;
    bool uniform = false;
    bool stored_as_float = false;
    /// The value of `pi`, or of a real param that GLSL sees as a constant.
    std::optional<double> value;
    /// The first token of the declaration, if it says `const` but the edits made it non-constant.
    std::optional<size_t> lost_const;
    /// The first token of the declaration, if it says `shared`.
    std::optional<size_t> shared_declaration;
    /// The key of a user's variable in the PreciseFlow.
    std::string key;
};

/// One of GLSL's own variables or constants.
std::optional<Symbol> builtin_variable(const std::string& name);

struct Member {
    std::string name;
    GlslType type;
};

struct UserFunction {
    GlslType result;
    std::vector<GlslType> parameters;
    /// The indices of the `out` and `inout` parameters.
    std::set<size_t> outputs;
    /// The tokens of the function's name, in its declarations and calls.
    std::vector<size_t> mentions;
    /// The braces around its body; both 0 if it has none.
    size_t body_first = 0;
    size_t body_last = 0;
};

/// The names that Runnel gives a pass, a metric or a stream kernel.
struct OuterNames {
    struct Field {
        GlslType type;
        int axes;
    };
    std::map<std::string, Field> fields;
    /// Looks up any variable that is not a field.
    std::function<std::optional<Symbol>(const std::string& name)> find;
    /// The types of `next`, `other` and `brush`.
    std::map<std::string, std::vector<Member>> structs;
    /// Runnel's functions that, like the user's, take doubles for floats in a pass of doubles.
    std::map<std::string, std::vector<UserFunction>> functions;
    /// The types `complex` and `dcomplex` exist, and so do their functions.
    bool has_complex_numbers = false;
    /// The doubles among these names were declared as floats, so nothing rounds them to floats.
    bool floats_are_doubles = false;
};

/// The names in scope at one point of a user's GLSL.
class Symbols {
public:
    /// `outer` must outlive the object.
    explicit Symbols(const OuterNames& outer)
        : structs(outer.structs), functions(outer.functions), outer_(outer) {}

    void open_scope() { scopes_.emplace_back(); }
    void close_scope() { scopes_.pop_back(); }
    bool at_file_scope() const { return scopes_.size() == 1; }
    void declare(const std::string& name, Symbol symbol) {
        scopes_.back()[name] = std::move(symbol);
    }
    /// Looks up a variable. An undeclared name has the type `other`.
    Symbol find(const std::string& name) const;
    /// A variable's key in the PreciseFlow. That of an outer name is the name.
    std::string key_of(const std::string& name) const;
    const OuterNames::Field* field(const std::string& name) const;
    const OuterNames& outer() const { return outer_; }
    /// The built-in type that a name stands for here. The complex ones give way to any other use.
    std::optional<GlslType> builtin(const std::string& name) const;
    /// The type that `.name` selects from a struct or vector.
    GlslType member_type(const GlslType& whole, const std::string& name) const;

    /// The overload that GLSL would call, or null. With `widening`, a float may become a double.
    UserFunction* overload(const std::string& name, const std::vector<GlslType>& arguments,
                           bool widening);

    std::map<std::string, std::vector<Member>> structs;
    std::map<std::string, std::vector<UserFunction>> functions;

private:
    const OuterNames& outer_;
    std::vector<std::map<std::string, Symbol>> scopes_{1};
};

}  // namespace runnel
