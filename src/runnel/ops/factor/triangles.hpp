#pragma once

#include "runnel/ops/factor/factorizations.hpp"
#include "runnel/ops/factor/matrices.hpp"

namespace runnel::factor {

/// What a substitution does with the diagonal. triangle.comp relies on the order.
enum class Diagonal { ones, divides, multiplies };

/// One triangle of square matrices. The other is never read.
struct Triangles {
    Matrices entries;
    Triangle side;
    Diagonal use;
    /// One column, which stands for the diagonal of `entries`.
    Matrices diagonal = entries.diagonal();
    /// If not empty, a 0 on the diagonal is a LinAlgError with this message.
    std::string_view failure = {};
};

/// Replaces the target's columns with the solutions that they give as right sides. It substitutes,
/// and inverts nothing, so it is backward stable.
void substitute(Device& device, const Triangles& triangles, const Matrices& target);

}  // namespace runnel::factor
