#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>

#include "runnel/core/dtype.hpp"
#include "runnel/sketch/model/sketch.hpp"

// Real-valued expressions as a graph. Making a term simplifies it: numbers are folded, and factors
// that are the same in every cell are gathered, so that the host can work them out.

namespace runnel {

/// Cells along each axis, x first.
using CellOffset = std::array<int, 3>;

/// A function of real numbers that both the host and GLSL have.
struct RealFunction {
    enum class Symmetry { none, even, odd };

    std::string_view name;
    size_t arguments;
    double (*evaluate)(double, double);
    Symmetry symmetry = Symmetry::none;
    /// It takes many instructions, as sin does.
    bool is_costly = false;
    /// It is a comparison or a logical operator, which stands between its arguments.
    bool is_test = false;
    /// Its name in GLSL, if that differs.
    std::string_view glsl{};
};

/// Null if there is none.
const RealFunction* find_real_function(std::string_view name, size_t arguments);
std::vector<std::string> real_function_names();

struct TermNode;

class Term {
public:
    Term(double number = 0);
    /// Takes the node as it is, without simplifying it.
    explicit Term(TermNode node);

    const TermNode* operator->() const { return node_.get(); }
    const TermNode& operator*() const { return *node_; }
    std::optional<double> number() const;
    bool is(double value) const { return number() == value; }

private:
    std::shared_ptr<const TermNode> node_;
};

struct TermNode {
    enum class Op {
        number,
        /// A `formula` of params.
        formula,
        /// GLSL `text` of the type `dtype`, which does not depend on a neighbour's place.
        symbol,
        /// The scalar `index` of an `EquationSystem`, at `offset`.
        variable,
        /// The cell's index along the axis `index`, moved by `offset`, folded at the sides by
        /// `folds`, and then moved by `count`.
        position,
        time,
        /// A call of the function `text`. Each draw has its own `index`.
        draw,
        add,
        multiply,
        /// A product whose first factor is uniform, and may merge with others.
        scale,
        divide,
        call,
        select,
        /// The derivative of order `count` along the axis `index`.
        derivative,
        laplace,
        /// The second argument times the first one's derivative along `index`, taken upwind.
        upwind,
        /// The argument at `offset`.
        shift
    };

    Op op = Op::number;
    std::vector<Term> arguments;
    double number = 0;
    int index = 0;
    int count = 0;
    CellOffset offset{};
    std::string text;
    DType dtype = DType::float32;
    std::shared_ptr<const Formula> formula;
    const RealFunction* function = nullptr;
    /// The value is a GLSL bool, which only `select` and the logical operators take.
    bool is_test = false;
    /// How a position goes on beyond the low and the high side. With `constant` it goes straight
    /// on.
    std::array<Edge::Kind, 2> folds{Edge::Kind::constant, Edge::Kind::constant};
    /// A variable's clamped sides are mirrored, which keeps nested operators conservative.
    bool mirrors_clamps = false;

    // The rest follows from the above.

    /// A hash, which equal terms share.
    uint64_t id = 0;
    int height = 1;
    /// The value follows from params alone.
    bool is_uniform = false;
    bool has_variables = false;
    bool has_draws = false;
    bool is_costly = false;
    /// The highest order of derivative, and the most operators that lie one within another.
    int derivatives = 0;
    int nesting = 0;

    /// The node reads its first argument at other cells.
    bool is_operator() const { return op >= Op::derivative; }
};

Term term_of(const Formula& formula);
Term symbol_term(std::string glsl, DType dtype);
Term test_term(std::string glsl);
Term variable_term(int index, const CellOffset& offset = {});

Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a);
Term operator-(const Term& a, const Term& b);
/// These two regroup uniform factors and multiply by reciprocals, which can change the last bit.
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
/// These two round as the written operation does.
Term exact_product(const Term& a, const Term& b);
Term exact_quotient(const Term& a, const Term& b);

/// Applies the `RealFunction` of this name. A test gives 1 or 0.
Term call_term(std::string_view name, std::vector<Term> arguments);
/// `condition` is a test, or a number that is true unless it is 0.
Term select_term(const Term& condition, const Term& yes, const Term& no);

/// Rewrites terms from the top down, visiting each distinct node once.
class TermRewriter {
public:
    /// Gives a node's replacement, or nothing to rewrite its arguments instead.
    using Rule = std::function<std::optional<Term>(const Term&)>;

    explicit TermRewriter(Rule rule) : rule_(std::move(rule)) {}
    Term operator()(const Term& term);

private:
    Rule rule_;
    std::map<uint64_t, Term> done_;
};

/// Visits each distinct node once, arguments first.
void visit_nodes(std::span<const Term> terms, const std::function<void(const Term&)>& visit);
/// The indices of the variables that the terms read.
std::set<int> variables_in(std::span<const Term> terms);

/// A uniform term as a formula of params.
Formula formula_of(const Term& term);

/// Refuses a term in which numbers have been folded to an infinity or NaN.
void require_finite_numbers(const Term& term);
/// Refuses an expression that has grown to this many terms.
void require_few_terms(size_t count);

}  // namespace runnel
