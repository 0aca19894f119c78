#pragma once

#include <set>
#include <tuple>

#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/tokens.hpp"

// Gives a user's GLSL the arithmetic that docs/arithmetic.md describes, by editing its tokens.
// code_parser.cpp reads the code and works out each expression's type. It calls `Arithmetic` for
// each operator and conversion, and builtin_calls.cpp for each of GLSL's functions.

namespace runnel {

/// One operator on integers. It may be redone in real numbers once its use is known.
struct IntegerOperation {
    /// The tokens that start the left operand, name the operator and end the right operand.
    size_t first;
    size_t sign;
    size_t last;
    /// The left operand is itself the result of such an operation.
    bool continues;
    /// Of a quotient: it divides two literals, and drops a remainder.
    bool drops_literal_remainder;
    bool is_zero;
    /// Of a quotient: it is the same in every cell.
    bool uniform;
    /// Of a quotient: it takes part in arithmetic on indices, so it stays whole.
    bool stays_whole = false;
};

/// An expression that has been read.
struct Operand {
    /// As the user wrote it. In a pass of doubles, its floats are doubles unless `stored_as_float`.
    GlslType type;
    /// Its first and last tokens.
    size_t first = 0;
    size_t last = 0;
    /// After the edits, it is still a constant expression.
    bool constant = false;
    /// It is made of params, sizes and literals, so it is the same in every cell.
    bool uniform = false;
    /// It holds floats even in a pass of doubles, as a float field and shared memory do.
    bool stored_as_float = false;
    /// The value of arithmetic on integer literals.
    std::optional<int64_t> integer;
    /// The value of a real literal or `pi`, and its token, which may follow signs and parentheses.
    std::optional<std::pair<double, size_t>> real;
    /// The operations that made an integer, innermost first.
    std::vector<IntegerOperation> operations;

    /// Appends those of one of its parts.
    void take_operations(Operand& part);
};

/// Text to put around and in place of tokens, by their index.
struct CodeEdits {
    TokenEdits before;
    TokenEdits replaced;
    TokenEdits after;

    TokenEdits combined(const std::vector<Token>& tokens) const;
};

/// What the edited code calls.
struct MathNeeds {
    /// Functions that apply a scalar one to vectors, in an order that compiles.
    std::vector<std::string> overloads;
    bool float_functions = false;
    bool double_functions = false;
    bool double_division = false;
    /// It builds a double from its words.
    bool exact_doubles = false;
    bool has_loops = false;
    /// Names of doubles that a cast rounds to floats.
    std::set<std::string> rounded_names;
    /// In the unit of UserCode::weight.
    int weight = 0;
};

/// The GLSL that must come before the edited code.
SourceText support_code(const MathNeeds& needs);

/// The line of a `/`, or nothing for one in a macro, and the tokens on its two sides.
using WrittenQuotient = std::tuple<std::optional<size_t>, std::string, std::string>;

struct ArithmeticRules {
    /// Every float that the code computes is a double.
    bool in_doubles = false;
    bool is_metric = false;
    /// From before macros were expanded.
    std::set<WrittenQuotient> written_quotients;
};

/// `ArithmeticRules::written_quotients` of code whose macros have not been expanded.
std::set<WrittenQuotient> quotients_in(const std::vector<Token>& written);

class Arithmetic {
public:
    /// How an integer comes to be used as a real number.
    enum class Conversion { implicit, cast };

    /// The arguments must outlive it.
    Arithmetic(const SourceText& text, const std::vector<Token>& tokens,
               const ArithmeticRules& rules);

    /// While this is set, the code must stay a constant expression, as an array's size must.
    bool needs_constant = false;
    /// While this is set, literals stay literals, so that a table of them stays constant.
    bool in_table = false;
    CodeEdits edits;
    MathNeeds needs;

    bool stays_constant() const { return needs_constant || in_table; }
    bool is_metric() const { return rules_.is_metric; }
    bool in_doubles() const { return rules_.in_doubles; }
    /// What a type becomes in the edited code.
    GlslType actual(const GlslType& written) const;

    Operand literal(size_t at);
    /// Gives its value to a real literal or constant, which is one token.
    void set_real(Operand& operand, double value);
    Operand binary(Operand left, size_t sign, Operand right);
    Operand assign(const Operand& target, size_t sign, Operand value);
    /// The two branches of `?:`, with the condition's first token.
    Operand choose(const Operand& condition, Operand yes, Operand no);

    /// Readies an operand for use as a `base`, or as it is if that is no real type.
    void use_as(Operand& operand, GlslType::Base base, Conversion how = Conversion::implicit);
    /// The same for a place that takes floats even in a pass of doubles.
    void use_as_float(Operand& operand);

    void wrap(const Operand& operand, const std::string& opening, const std::string& closing = ")");
    /// Makes the scalar function `name` take these arguments, component by component.
    void vectorize(const std::string& name, const std::vector<GlslType>& arguments,
                   const GlslType& result);
    void define(const std::string& function);
    [[noreturn]] void reject(size_t at, std::string_view problem) const;

private:
    /// Spells out a double in place of the operand's token `at`.
    void write_double(Operand& operand, double value, size_t at);
    void check_literal_quotient(const IntegerOperation& operation, Conversion how) const;
    /// Makes the token a real literal if it is a decimal that an int would wrap.
    void unwrap_literal(size_t at);
    void redo_in_reals(Operand& operand, GlslType::Base base, Conversion how);
    void note_integer_operation(Operand& result, Operand& left, size_t sign, Operand& right) const;
    /// The function that stands for `/` or `%` on these types, if GLSL's operator will not do.
    std::optional<std::string> function_for(std::string_view sign, const Operand& left,
                                            const Operand& right);

    const SourceText& text_;
    const std::vector<Token>& tokens_;
    const ArithmeticRules& rules_;
};

}  // namespace runnel
