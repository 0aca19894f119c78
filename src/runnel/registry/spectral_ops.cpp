#include "runnel/ops/spectral/decompositions.hpp"
#include "runnel/registry/op_declarations.hpp"

namespace runnel {

std::vector<Op> spectral_ops() {
    const OpInput square{"a", "A square matrix, or a stack of them"};
    const OptionSpec values_only = flag_option("values-only", "Give the values, and no vectors");
    return {{"eigh",
             "Eigenvalues and eigenvectors of a symmetric or Hermitian matrix",
             {square},
             {"values", "vectors"},
             {flag_option("upper", "Read the upper triangle, not the lower"), values_only},
             [](Device& device, OpInputs in, const Options& options, Backend) {
                 const bool upper = options.get<bool>("upper");
                 if (options.get<bool>("values-only"))
                     return result_of({eigvalsh(device, in[0], upper)});
                 const auto [values, vectors] = eigh(device, in[0], upper);
                 return result_of({values, vectors});
             }},
            {"eig",
             "Eigenvalues and eigenvectors of any square matrix",
             {square},
             {"values", "vectors"},
             {values_only},
             [](Device& device, OpInputs in, const Options& options, Backend) {
                 if (options.get<bool>("values-only")) return result_of({eigvals(device, in[0])});
                 const auto [values, vectors] = eig(device, in[0]);
                 return result_of({values, vectors});
             }},
            {"svd",
             "Singular value decomposition: a = u @ diag(s) @ vh",
             {{"a", "A matrix, or a stack of them"}},
             {"s", "u", "vh"},
             {flag_option("reduced", "Give only as many vectors as there are values"), values_only},
             [](Device& device, OpInputs in, const Options& options, Backend) {
                 if (options.get<bool>("values-only")) return result_of({svdvals(device, in[0])});
                 const auto [u, s, vh] = svd(device, in[0], !options.get<bool>("reduced"));
                 return result_of({s, u, vh});
             }}};
}

}  // namespace runnel
