#pragma once

#include <set>
#include <tuple>

#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/glsl/tokens.hpp"

// Gives a user's GLSL the arithmetic that docs/arithmetic.md describes, by editing its tokens.
// code_parser.cpp reads the code and works out each expression's type. It calls `Arithmetic` for
// each operator and conversion, and builtin_calls.cpp for each of GLSL's functions.

namespace runnel {

/// One operator on integers. It is recomputed in floating point if its result is used as a real.
struct IntegerOperation {
    /// The tokens that start the left operand, name the operator and end the right operand.
    size_t first;
    size_t sign;
    size_t last;
    /// The left operand is the result of another IntegerOperation, as a * b is in a * b * c.
    bool continues;
    /// The operation divides two literals, and drops a remainder.
    bool drops_literal_remainder;
    bool is_zero;
    /// The result is the same in every cell. This matters only for a quotient.
    bool uniform;
    /// The quotient is part of index arithmetic, so it must still be truncated.
    bool stays_whole = false;
};

/// An expression's type, and the indices of its first and last tokens.
struct Span {
    GlslType type;
    size_t first;
    size_t last;
};

/// An operator, conversion or built-in function that works on doubles at run time.
struct DoubleOperation {
    enum class Kind { conversion, sign, step, binary, assignment, call } kind;
    /// The token of the operator, or of the function's name.
    size_t at;
    std::vector<Span> operands;
    Span result;
};

/// A multiplication of reals, which may fuse with a sum around it.
struct Product {
    Span left;
    size_t sign;
    Span right;
};

/// What the parser knows about an expression that it has read.
struct Operand {
    /// The type as written. In a pass of doubles, float means double unless `stored_as_float`.
    GlslType type;
    /// The indices of the expression's first and last tokens.
    size_t first = 0;
    size_t last = 0;
    /// The expression is still a GLSL constant expression after the edits.
    bool constant = false;
    /// The expression has only params, sizes and literals, so it is the same in every cell.
    bool uniform = false;
    /// The value is a float even in a pass of doubles, as in a float field or shared memory.
    bool stored_as_float = false;
    /// The value, if the expression is arithmetic on integer literals.
    std::optional<int64_t> integer;
    /// The value and token of a real literal or `pi`, which signs and parentheses may surround.
    std::optional<std::pair<double, size_t>> real;
    /// The operations that made an integer, innermost first.
    std::vector<IntegerOperation> operations;
    /// The product that the expression is, apart from signs and parentheses around it.
    std::optional<Product> product;
    /// The index in DoubleArrays::uses of the element that the expression is, or is a part of.
    std::optional<size_t> element_use;

    Span span() const { return {type, first, last}; }
    /// Appends the `operations` of a subexpression.
    void take_operations(Operand& part);
};

/// Text to put around and in place of tokens, by their index.
struct CodeEdits {
    TokenEdits before;
    TokenEdits replaced;
    TokenEdits after;

    /// Puts text around the tokens from `first` to `last`, outside any that is there already.
    void wrap(size_t first, size_t last, const std::string& opening, const std::string& closing);
    TokenEdits combined(const std::vector<Token>& tokens) const;
};

/// Adds overloads to `functions` that apply the scalar function `name` to each component of
/// `arguments`, unless it has them.
void add_vector_overloads(std::vector<std::string>& functions, const std::string& name,
                          const std::vector<GlslType>& arguments, const GlslType& result);

/// The support functions that the edited code calls. support_code() supplies them.
struct MathNeeds {
    /// Vector overloads and the rarer functions, each defined before any that calls it.
    std::vector<std::string> overloads;
    bool float_functions = false;
    bool double_functions = false;
    bool double_division = false;
    /// The code builds a double from its two 32-bit words.
    bool exact_doubles = false;
    bool has_loops = false;
    /// Names of doubles that a cast rounds to floats.
    std::set<std::string> rounded_names;
    /// The fields that the code scatters into by min or max, and those of whose scatters it uses a
    /// result.
    std::set<std::string> compared_fields;
    std::set<std::string> fields_with_used_results;
    /// The added cost of each call of these functions, by its name's or operator's token, in the
    /// unit of CodeSize::weight.
    std::map<size_t, int> weights;
};

/// The GLSL that must come before the edited code.
SourceText support_code(const MathNeeds& needs);

/// A `/` in the source: its line (nothing inside a #define), and the tokens on its two sides.
using WrittenQuotient = std::tuple<std::optional<size_t>, std::string, std::string>;

struct ArithmeticRules {
    /// Every float that the code computes is a double.
    bool in_doubles = false;
    bool is_metric = false;
    /// Products of floats fuse with sums into fma(), except in a metric or a pass of doubles.
    bool fuses_multiply_adds = true;
    /// The code is read only for its types, and will not get the edits.
    bool only_types = false;
    /// The divisions that the user typed, to tell them from those that macros produce.
    std::set<WrittenQuotient> written_quotients;
};

/// Finds the divisions in code whose macros have not been expanded.
std::set<WrittenQuotient> quotients_in(const std::vector<Token>& written);

/// Collects the token edits for each operator and conversion that the parser reports.
class Arithmetic {
public:
    /// How an integer comes to be used as a real number.
    enum class Conversion { implicit, cast };

    /// The arguments must outlive the object.
    Arithmetic(const SourceText& text, const std::vector<Token>& tokens,
               const ArithmeticRules& rules);

    /// While this is set, the code must stay a constant expression, as an array's size must.
    bool needs_constant = false;
    /// While this is set, literals stay literals, so that a table of them stays constant.
    bool in_table = false;
    /// The brace that opens the function being read, if its multiply-adds may fuse.
    std::optional<size_t> fusing_body;
    /// The tokens of sums that must not fuse, because they feed a `precise` variable.
    std::set<size_t> unfused;
    CodeEdits edits;
    MathNeeds needs;

    bool stays_constant() const { return needs_constant || in_table; }
    bool reads_only_types() const { return rules_.only_types; }
    bool is_metric() const { return rules_.is_metric; }
    bool in_doubles() const { return rules_.in_doubles; }
    /// The type that `written` becomes in the edited code: float is double in a pass of doubles.
    GlslType actual(const GlslType& written) const;

    Operand literal(size_t at);
    /// Records the value of a real literal or named constant, which is a single token.
    void set_real(Operand& operand, double value);
    Operand binary(Operand left, size_t sign, Operand right);
    Operand assign(const Operand& target, size_t sign, Operand value);
    /// The result of `condition ? yes : no`.
    Operand choose(const Operand& condition, Operand yes, Operand no);

    /// Edits an operand that will be converted to `base`. Only a real `base` changes its value.
    void use_as(Operand& operand, GlslType::Base base, Conversion how = Conversion::implicit);
    /// use_as() for a destination that stores floats even in a pass of doubles.
    void use_as_float(Operand& operand);

    void wrap(const Operand& operand, const std::string& opening, const std::string& closing = ")");
    /// Defines overloads that apply the scalar function `name` to each component of `arguments`.
    void vectorize(const std::string& name, const std::vector<GlslType>& arguments,
                   const GlslType& result);
    void define(const std::string& function);
    /// Defines the functions of one of the engine's files, by its path under shaders/.
    void define_file(const std::string& path, const Slots& slots = {});
    [[noreturn]] void reject(size_t at, std::string_view problem) const;

private:
    /// Replaces the token `at` by an expression that gives exactly this double on every driver.
    void write_double(Operand& operand, double value, size_t at);
    void check_literal_quotient(const IntegerOperation& operation, Conversion how) const;
    /// Turns an integer literal that is too large for an int into a real literal.
    void unwrap_literal(size_t at);
    void redo_in_reals(Operand& operand, GlslType::Base base, Conversion how);
    /// Gives a loop's integer counter the whole limit that a constant real one amounts to. NVIDIA's
    /// compiler would truncate it, and run `i < 2.5` twice.
    void round_loop_limit(const Operand& left, size_t sign, const Operand& right);
    void note_integer_operation(Operand& result, Operand& left, size_t sign, Operand& right) const;
    /// The function to call instead of `/` or `%` on these types, if GLSL's operator is unsuitable.
    std::optional<std::string> function_for(std::string_view sign, const Operand& left,
                                            const Operand& right);

    /// Turns `a * b + c` or `c + a * b`, or their differences, into fma() where the rules allow.
    void fuse_sum(const Operand& left, size_t sign, const Operand& right, const Operand& sum);
    /// The same for `x += a * b` and `x -= a * b`.
    void fuse_update(const Operand& target, size_t sign, const Operand& value);
    bool can_fuse(const Operand& term, size_t sign, const Operand& sum) const;
    /// Turns a term that is a product into the first two arguments of fma().
    void split_product(const Operand& term, const GlslType& type, bool negated);
    /// Converts a value to `type`, since fma() does not mix scalars with vectors.
    void make_argument(const Span& value, const GlslType& type, bool negated);
    /// The edited text of an assignment's target; nothing if it cannot safely be evaluated twice.
    std::optional<std::string> copy_of(const Operand& target) const;

    const SourceText& text_;
    const std::vector<Token>& tokens_;
    const ArithmeticRules& rules_;
    std::set<std::pair<std::string, Slots>> defined_files_;
    /// The variables that fuse_sum() has declared.
    int addends_ = 0;
};

}  // namespace runnel
