#pragma once

#include "runnel/sketch/equations/term.hpp"

// The values of expressions: real or complex numbers, and vectors and matrices of them, each
// component a pair of terms. Mistakes are thrown as ExpressionError.

namespace runnel {

/// A real number has the imaginary part 0, which simplifies away.
struct ComplexTerm {
    Term re;
    Term im;

    bool is_real() const { return im.is(0); }
};

struct Tensor {
    /// Empty for a number. No axis has length 1, so a vector of one component is a number.
    std::vector<int> shape;
    /// The last axis runs fastest.
    std::vector<ComplexTerm> items;

    Tensor(const Term& number = {}) : items{{number, {}}} {}
    Tensor(const ComplexTerm& number) : items{number} {}
    Tensor(std::vector<int> lengths, std::vector<ComplexTerm> components);

    int size() const { return static_cast<int>(items.size()); }
    bool is_complex() const;
    /// The length of the first axis, and the tensor at one index of it.
    int rows() const { return shape.empty() ? 1 : shape[0]; }
    Tensor row(int index) const;
    /// The value, which `what` needs to be one real number.
    const Term& real_number(std::string_view what) const;
    /// "a number", "a vec2", "a complex number" and so on.
    std::string description() const;
};

/// Tensors of one shape as the rows of another.
Tensor stacked(const std::vector<Tensor>& rows);
/// Applies `function` to each component. A number goes with every component of the others.
Tensor each_component(const std::vector<Tensor>& arguments,
                      const std::function<ComplexTerm(const std::vector<ComplexTerm>&)>& function);
/// Applies a linear `function` to each real and imaginary part.
Tensor each_part(const Tensor& tensor, const std::function<Term(const Term&)>& function);

/// The operators of expressions. With `is_exact`, products and quotients round as written.
Tensor apply_operator(const std::string& sign, const std::vector<Tensor>& operands, bool is_exact);
/// A function of the values at one cell; nothing if there is none of this name.
std::optional<Tensor> apply_function(std::string name, const std::vector<Tensor>& arguments,
                                     bool is_exact);
std::vector<std::string> pointwise_function_names();
/// Whether `apply_function` knows the name, or NumPy's for the same.
bool is_pointwise_function(const std::string& name);

/// Refuses any other number of arguments.
void require_arguments(std::string_view name, const std::vector<Tensor>& arguments, size_t count);

}  // namespace runnel
