#pragma once

#include "runnel/sketch/equations/tensor.hpp"

namespace runnel {

/// Applies `laplace`, `d_dx` or another function that reads neighbouring cells, on a grid of so
/// many axes. Gives nothing if there is none of this name. Mistakes are thrown as ExpressionError.
std::optional<Tensor> apply_differential(std::string name, const std::vector<Tensor>& arguments,
                                         int axes);
bool is_differential(std::string_view name);
std::vector<std::string> differential_names();

/// The tensor's value at another cell.
Tensor shifted(const Tensor& tensor, const CellOffset& offset);

}  // namespace runnel
