#pragma once

#include "runnel/glsl/tokens.hpp"

namespace runnel {

/// A global that a whole fragment shader shares with the program that runs it.
struct InterfaceVariable {
    /// A `varying` is an input.
    enum class Storage { uniform, input, output };

    Storage storage;
    /// The type and the name, as the code has them. The type may end in an array's brackets.
    std::string type;
    std::string name;
    bool is_array = false;
    /// The contents of its `layout(...)`, without spaces.
    std::string layout;
    /// Tokens: the first of its declaration, its name, the first of its initializer, and the comma
    /// or semicolon that ends it. With no initializer, `value` is `end`.
    size_t start = 0;
    size_t at = 0;
    size_t value = 0;
    size_t end = 0;

    /// The name as its author wrote it, before it was moved out of GLSL's way.
    std::string written_name() const;
};

/// What keeps a shader's own name apart from one of GLSL's or Shadertoy's. Messages leave it out.
constexpr std::string_view own_name_prefix = "rn_own_";

/// Finds the interface of preprocessed code, and rewrites it without moving any line. A statement
/// with a syntax error is left for the compiler to explain.
class ShaderInterface {
public:
    explicit ShaderInterface(SourceText& code);

    /// Without those of directives.
    const std::vector<Token>& tokens() const { return tokens_; }
    const std::vector<InterfaceVariable>& variables() const { return variables_; }
    const SourceLine& line_of(const InterfaceVariable& variable) const;
    /// The comment that ends the line on which the variable's declaration ends, unless another
    /// statement comes between them.
    std::string comment_of(const InterfaceVariable& variable) const;
    /// Whether the code has this name anywhere but in the interface.
    bool uses(const std::string& name) const;

    /// Renames every variable of this name. Call it before the other edits.
    void rename(const std::string& name, const std::string& new_name);
    /// Puts whole statements, or nothing, in place of the declaration.
    void replace(const InterfaceVariable& variable, const std::string& statements);
    /// Makes it a plain global that starts at `value`, or else at its own initializer.
    void make_global(const InterfaceVariable& variable, const std::string& value = "");
    /// Writes the edits into the code. It ends the use of this object.
    void apply();

private:
    size_t read_statement(size_t start);
    void read_variables(InterfaceVariable first, size_t type);
    bool is_variable(size_t at, const std::string& name) const;

    SourceText& code_;
    std::vector<Token> tokens_;
    std::vector<InterfaceVariable> variables_;
    /// The tokens that declare members of structs.
    std::vector<size_t> members_;
    TokenEdits edits_;
};

}  // namespace runnel
