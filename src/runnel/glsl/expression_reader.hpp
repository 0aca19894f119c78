#pragma once

#include "runnel/glsl/arithmetic.hpp"
#include "runnel/glsl/double_arrays.hpp"
#include "runnel/glsl/precise_flow.hpp"
#include "runnel/glsl/syntax_tree.hpp"

namespace runnel {

/// Thrown at the first token that is not valid GLSL.
struct SyntaxError {
    size_t at;
};

/// A binary operator's precedence, from 1 for the lowest. Any other token gives 0.
int precedence_of(const Token& token);

/// Reads the expressions and types of a user's GLSL, and has `Arithmetic` edit them.
class ExpressionReader {
public:
    /// Counts one level of nesting while it lives, so that deep code cannot overflow the stack.
    class Level {
    public:
        explicit Level(ExpressionReader& reader);
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() { --depth_; }

    private:
        int& depth_;
    };

    /// The arguments must outlive the object.
    ExpressionReader(const std::vector<Token>& tokens, Arithmetic& arithmetic, Symbols& symbols);

    /// The index of the next token. Directives are passed over.
    size_t position() const { return next_; }
    bool at_end() const { return next_ >= tokens_.size(); }
    const Token& peek(size_t ahead = 0) const { return token_at(tokens_, next_ + ahead); }
    size_t take();
    bool accept(std::string_view text);
    size_t expect(std::string_view text);

    /// Reads an expression. assignment() stops at a comma, as an argument does.
    Operand expression();
    Operand assignment();
    /// Reads an expression that must stay constant: an array's size or a case label.
    void constant_expression();
    /// Reads any `[...]` after a type or a declared name, and returns how many there are.
    int array_sizes();
    /// The type that the token names. With `widens`, a pass of doubles rewrites float as double.
    GlslType type_named(size_t at, bool widens);
    /// Converts a value to the type of what it initializes or is returned as.
    void convert(Operand& value, const GlslType& type);
    /// These add to `double_arrays`, if the type has doubles. The tokens from `first` to `last`
    /// become an element of `array`.
    void note_declarator(DoubleArrays::Declarator declared);
    void note_insertion(const GlslType& array, size_t first, size_t last);

    /// The first tokens of declarations that a later use shows to need other edits: a `const` that
    /// must stay constant, or shared floats that must become doubles.
    std::set<size_t> revisited;
    PreciseFlow flow;
    /// Each comes after those in its operands.
    std::vector<DoubleOperation> double_operations;
    DoubleArrays double_arrays;
    /// If this is set, each expression is added to it.
    std::optional<TreeBuilder> tree;

private:
    /// Adds the expression to the tree, if there is one, and returns it.
    Operand recorded(SyntaxTree::Expression::Kind kind, size_t at, Operand result);
    /// Records an operation, if it has a double and is not a constant expression.
    void note(DoubleOperation::Kind kind, size_t at, std::vector<Span> operands,
              const Operand& result);
    void note_conversion(const Operand& value, GlslType::Base base,
                         Arithmetic::Conversion how = Arithmetic::Conversion::implicit);
    /// Notes a `++` or `--`.
    void note_step(size_t sign, const Operand& inner, Operand& result);
    Operand binary(int min_precedence);
    Operand unary();
    Operand primary();
    Operand variable(size_t name);
    /// Turns shared floats into doubles where no cast can help: as a whole array or `out` argument.
    void widen_if_shared(const Operand& operand);
    Operand select(const Operand& whole);
    /// Reads `(...)`, and extends `call` to its end.
    std::vector<Operand> arguments(Operand& call);
    Operand construct(size_t name);
    Operand call(size_t name);
    /// Notes how a scatter into the field of this name is used.
    void note_scatter(size_t name, const Token& how, size_t last);
    Operand field_member(size_t name, const OuterNames::Field& field);

    const std::vector<Token>& tokens_;
    Arithmetic& arithmetic_;
    Symbols& symbols_;
    size_t next_ = 0;
    int depth_ = 0;
};

}  // namespace runnel
