#pragma once

#include "runnel/glsl/arithmetic.hpp"
#include "runnel/glsl/symbols.hpp"

namespace runnel {

/// The expressions of a shader, with their types, and the variables and functions that they name.
/// Places in the code are indices of tokens.
struct SyntaxTree {
    struct Expression {
        /// A `group` is in parentheses, a `list` in braces, a `sequence` has a comma, a `step` is
        /// ++ or --, and a `member` may be a swizzle.
        enum class Kind {
            literal,
            variable,
            group,
            list,
            sequence,
            unary,
            step,
            binary,
            assignment,
            choice,
            index,
            member,
            length,
            constructor,
            call
        };

        Kind kind;
        GlslType type;
        size_t first;
        size_t last;
        /// The operator, or the name of the variable, member, type or function.
        size_t at;
        bool is_constant;
        /// The operands, as indices of expressions.
        std::vector<size_t> parts;
        /// It is an operand of another expression.
        bool is_part = false;
        /// It never runs, or must stay a constant expression.
        bool is_fixed = false;
        /// What it names, unless that is built in. A call has its function's first declaration.
        std::optional<size_t> variable;
        std::optional<size_t> function;
        /// The variable that it initializes, or the function that returns it.
        std::optional<size_t> initialized;
        std::optional<size_t> returned_by;
    };

    struct Variable {
        /// The start of the declaration, and the name.
        size_t first;
        size_t name;
        GlslType type;
        bool is_constant = false;
        bool is_shared = false;
        /// It is an `out` or `inout` parameter.
        bool is_output = false;
    };

    /// A prototype or a definition.
    struct Function {
        /// The start of the declaration and of its type, its name, and the ) of its parameters.
        size_t first;
        size_t type_name;
        size_t name;
        size_t close;
        GlslType result;
        /// Indices of variables.
        std::vector<size_t> parameters;
        size_t first_declaration = 0;
    };

    /// Each comes after its parts, so that a loop can visit deep code without recursion.
    std::vector<Expression> expressions;
    std::vector<Variable> variables;
    std::vector<Function> functions;
    std::map<std::string, std::vector<Member>> structs;
    /// The first token that could not be read. The tree has only the code before it.
    std::optional<size_t> syntax_error;

    /// Whether a call sets its argument of this index.
    bool sets_argument(const Expression& call, std::string_view name, size_t index) const;
};

/// Reads a whole shader whose macros have been expanded, up to its first syntax error.
SyntaxTree parse_tree(const SourceText& text, const std::vector<Token>& tokens);

/// Builds the tree while the parser reads.
class TreeBuilder {
public:
    /// The expression's parts are those that were added since its first token.
    void add(SyntaxTree::Expression::Kind kind, size_t at, const Operand& result);
    /// `key` is the variable's in the PreciseFlow.
    void add_variable_use(const std::string& key, const Operand& result);
    /// `declared_at` is the name in the function's first declaration.
    void add_call(size_t declared_at, const Operand& result);
    /// Marks the last expression as an array's size or a case label.
    void fix_last();
    SyntaxTree::Expression& last() { return tree_.expressions.back(); }

    /// These return the index of what they add.
    size_t declare(const std::string& key, SyntaxTree::Variable variable);
    size_t declare(size_t declared_at, SyntaxTree::Function function);

    SyntaxTree finish(std::map<std::string, std::vector<Member>> structs);

private:
    SyntaxTree tree_;
    /// The expressions that are not yet parts of another.
    std::vector<size_t> open_;
    std::map<std::string, size_t> variable_of_key_;
    std::map<size_t, size_t> function_of_name_;
};

/// The result of one of GLSL's functions of samplers; nothing for any other name.
std::optional<GlslType> texture_result(std::string_view name, const GlslType& sampler);

}  // namespace runnel
