#pragma once

#include <deque>

#include "runnel/sketch/equations/syntax.hpp"
#include "runnel/sketch/equations/tensor.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel {

/// An entry of `[equations]`. The sketch has a field of the same name.
struct EquationSpec {
    std::string name;
    std::optional<WrittenExpression> rate;
    std::optional<WrittenExpression> start;
    std::optional<WrittenExpression> noise;
    std::optional<WrittenExpression> value;
    /// The entry states its own boundary.
    bool has_boundary = false;
};

/// Where the cells of a field lie. The arrays have x first.
struct Geometry {
    int axes = 0;
    std::array<Term, 3> cells;
    std::array<Term, 3> spacing{1.0, 1.0, 1.0};
    std::array<Term, 3> origin;

    Term coordinate(int axis) const;
};

/// One component's `FaceCondition`: du/dn + a u = b, or the part of that which its kind has.
struct Face {
    FaceCondition::Kind kind = FaceCondition::Kind::mirror;
    Term a;
    Term b;
    /// The ghost cells are reflections at every order.
    bool always_reflects = false;
    Origin origin;
};

/// One real number in each cell: a component of a field, or of what a step keeps between passes.
struct Variable {
    /// Where it is stored. A scratch variable has no field until all of them are known.
    std::string field;
    CellType type;
    int component = 0;
    Edges edges;
    /// By axis and side, where the edge has conditions.
    std::array<std::array<std::optional<Face>, 2>, 3> faces;
    /// For a `value` that has a boundary of its own, what it equals.
    std::optional<Term> definition;
};

/// The real numbers in a cell.
int parts_in(const CellType& type);

/// Gives the expressions of a sketch their meaning, as terms of its variables.
class EquationSystem {
public:
    /// The arguments must outlive the system.
    EquationSystem(Sketch& sketch, const std::vector<EquationSpec>& equations);

    Sketch& sketch() const { return sketch_; }
    const std::vector<EquationSpec>& equations() const { return equations_; }
    Geometry geometry_of(const std::vector<Formula>& shape) const;
    /// The geometry of `[grid]`.
    Geometry geometry() const { return geometry_of(sketch_.grid.value().shape); }

    /// Evaluates an expression on the grid. `is_exact` is as in `apply_operator`.
    Tensor evaluate(const WrittenExpression& source, bool is_exact = false);
    /// The same as one term for each variable of `field`. Refuses a value that does not fit.
    std::vector<Term> evaluate_for(const FieldSpec& field, const WrittenExpression& source,
                                   std::string_view role, bool is_exact = false);
    /// What the field's name stands for. A `value` with no boundary stands for its expression.
    Tensor meaning_of(const FieldSpec& field);
    /// The terms of an equation's `value`.
    const std::vector<Term>& value_of(const EquationSpec& equation);

    const std::vector<int>& variables_of(const FieldSpec& field);
    Variable& variable(int index) { return variables_.at(index); }
    int add_variable(Variable variable);

    /// A new call of `random` or `random_normal`.
    Term draw(const std::string& function);
    /// `stem`, with a number if the sketch or its code already uses that name.
    std::string unused_name(const std::string& stem) const;
    /// A hidden param that holds a uniform term. `source` is quoted if the value is unusable.
    const std::string& coefficient(const Term& term, bool in_doubles,
                                   const WrittenExpression& source);
    /// Makes the sketch refuse a grid with fewer cells along the axis.
    void require_cells(int axis, int count);
    /// Makes the sketch refuse params for which the term is 0, if it follows from them alone.
    void require_nonzero(const Term& term, const Origin& origin, const std::string& problem);

    /// The interpreters that are at work, one within another, count their depth here.
    int depth = 0;

private:
    std::vector<Face> faces_of(const FieldSpec& field, const Edge& edge);

    Sketch& sketch_;
    const std::vector<EquationSpec>& equations_;
    /// The tokens of the hand-written passes.
    std::set<std::string> words_of_passes_;
    std::deque<Variable> variables_;
    std::map<std::string, std::vector<int>> field_variables_;
    /// An empty entry is being worked out.
    std::map<std::string, std::vector<Term>> values_;
    std::map<std::pair<uint64_t, bool>, std::string> coefficients_;
    /// By axis: the least count of cells, and the index of its requirement.
    std::map<int, std::pair<int, size_t>> least_cells_;
    std::set<uint64_t> nonzero_terms_;
    int draws_ = 0;
};

/// Runs `work`, and reports an ExpressionError from it as a mistake in `source`.
template <typename Work>
auto blaming(const WrittenExpression& source, const Work& work) {
    try {
        return work();
    } catch (const ExpressionError& error) {
        reject_expression(source, {}, error.what());
    }
}

}  // namespace runnel
