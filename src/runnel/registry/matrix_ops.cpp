#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/linalg/matmul.hpp"
#include "runnel/ops/linalg/sparse.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

OpResult run_matmul(Device& device, const std::vector<Array>& inputs, const Options& options,
                    Backend backend) {
    MatmulOptions chosen{.transpose_a = options.get<bool>("transpose-a"),
                         .transpose_b = options.get<bool>("transpose-b"),
                         .alpha = options.get<double>("alpha"),
                         .beta = options.get<double>("beta"),
                         .backend = backend};
    if (inputs.size() > 2) chosen.c = inputs[2];
    const auto [array, form] = matmul(device, inputs[0], inputs[1], chosen);
    return {{array}, std::string(name_of(form))};
}

OpResult run_transpose(Device& device, const std::vector<Array>& inputs, const Options& options,
                       Backend backend) {
    const auto [array, form] =
        transpose(device, inputs[0], {.batched = options.get<bool>("batched"), .backend = backend});
    return {{array}, std::string(name_of(form))};
}

Op matmul_op() {
    return {.name = "matmul",
            .help = "Matrix product: alpha * (a @ b) + beta * c",
            .inputs = {{"a", "A vector, a matrix or a stack of matrices"},
                       {"b", "A vector, a matrix or a stack of matrices"},
                       {"c", "Added to the product, whose shape it has", false}},
            .outputs = {"result"},
            .options = {flag_option("transpose-a", "Swap the last two axes of a"),
                        flag_option("transpose-b", "Swap the last two axes of b"),
                        {"alpha", "Scales the product", OptionType::real, 1.0},
                        {"beta", "Scales c; with 0, c is not read", OptionType::real, 1.0}},
            .run = run_matmul,
            .has_fragment_form = true};
}

Op transpose_op() {
    return {.name = "transpose",
            .help = "Reverse the axes of an array",
            .inputs = {{"a", "An array of any shape and dtype"}},
            .outputs = {"result"},
            .options = {flag_option("batched", "Swap only the last two axes")},
            .run = run_transpose,
            .has_fragment_form = true};
}

/// The sparse matrix in the first three inputs. By default it is as wide as the vector is long.
SparseMatrix matrix_of(OpInputs in, const Options& options) {
    return {options.find<int>("columns").value_or(in[3].size()), in[0], in[1], in[2]};
}

OpResult run_cg(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const double tolerance = options.get<double>("tol");
    const CgResult result =
        cg(device, matrix_of(in, options), in[3], {tolerance, options.find<int>("maxiter")});
    if (!result.failure.empty()) {
        throw_run_error(
            "cg did not converge: after {} iterations the residual is {:.3g}, above {}, as {}",
            result.iterations, result.residual, tolerance, result.failure);
    }
    return result_of({result.x, scalar_array(device, result.residual),
                      scalar_array(device, static_cast<int32_t>(result.iterations))});
}

}  // namespace

std::vector<Op> matrix_ops() {
    const OpInput matrix{"matrix", "Matrix Market, or any dense format", true,
                         OpInput::Kind::sparse};
    const OptionSpec columns{"columns", "The matrix's width; default: the file's",
                             OptionType::integer};
    return {matmul_op(),
            transpose_op(),
            {"spmv",
             "A sparse matrix times a vector",
             {matrix, vector_input("x", "A vector")},
             {"result"},
             {columns},
             [](Device& device, OpInputs in, const Options& options, Backend) {
                 return result_of({spmv(device, matrix_of(in, options), in[3])});
             }},
            {"cg",
             "Solve a sparse, symmetric positive definite system",
             {matrix, vector_input("b", "The right-hand side")},
             {"x", "residual", "iterations"},
             {{"tol", "The norm of b - Ax to reach, relative to that of b", OptionType::real,
               CgOptions{}.tolerance},
              {"maxiter", "The most iterations; default: ten a row", OptionType::integer},
              columns},
             run_cg},
            poisson_op()};
}

}  // namespace runnel
