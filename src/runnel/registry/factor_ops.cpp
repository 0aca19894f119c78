#include "runnel/ops/factor/factorizations.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {
namespace {

OpResult run_cholesky(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    return result_of({cholesky(device, in[0], options.get<bool>("upper"))});
}

OpResult run_lu(Device& device, OpInputs in, const Options& /*options*/, Backend /*backend*/) {
    const LuFactors factors = lu(device, in[0]);
    return result_of({factors.lu, factors.pivots});
}

OpResult run_solve(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    enum class Given { both, lower, upper };
    const auto given = options.get<Given>("triangle");
    if (given == Given::both) return result_of({solve(device, in[0], in[1])});
    const Triangle triangle = given == Given::lower ? Triangle::lower : Triangle::upper;
    return result_of({solve_triangular(device, in[0], in[1], triangle)});
}

OpResult run_inv(Device& device, OpInputs in, const Options& /*options*/, Backend /*backend*/) {
    return result_of({inv(device, in[0])});
}

OpResult run_qr(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const QrFactors factors = qr(device, in[0], options.get<QrMode>("mode"));
    return result_of({factors.q.value(), factors.r});
}

}  // namespace

std::vector<Op> factor_ops() {
    const OpInput square{"a", "A square matrix, or a stack of them"};
    const OpInput any{"a", "A matrix, or a stack of them"};
    return {{"cholesky",
             "The triangle L of a positive definite matrix, with a = L L^H",
             {square},
             {"result"},
             {flag_option("upper", "Read the upper triangle, and give U with a = U^H U")},
             run_cholesky},
            {"lu", "LU factors with partial pivoting", {any}, {"lu", "pivots"}, {}, run_lu},
            {"solve",
             "Solve a dense system: a @ x = b",
             {square, {"b", "A vector, a matrix or a stack of matrices"}},
             {"x"},
             {choice_option("triangle", "The triangles of a to read: both, lower or upper",
                            {"both", "lower", "upper"})},
             run_solve},
            {"inv", "The inverse of a matrix", {square}, {"result"}, {}, run_inv},
            {"qr",
             "Householder QR factors",
             {any},
             {"q", "r"},
             {choice_option("mode", {"reduced", "complete"})},
             run_qr}};
}

}  // namespace runnel
