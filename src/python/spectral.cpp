#include "python/bindings.hpp"
#include "runnel/ops/spectral/decompositions.hpp"

namespace runnel::python {
namespace {

/// Runs a decomposition of `a` on the device's thread.
template <typename Decompose>
std::vector<Value> decomposed(const Value& a, const Decompose& decompose) {
    return compute([&](Device& device) {
        std::vector<Value> values;
        for (const Array& array : decompose(device, Expr(*a)))
            values.push_back(value_of(device, array));
        return values;
    });
}

}  // namespace

void bind_spectral(py::module_& parent) {
    using Arrays = std::vector<Array>;
    py::module_ module = parent.def_submodule("spectral");
    module.def("eigh", [](const Value& matrices, bool upper, bool with_vectors) {
        return decomposed(matrices, [&](Device& device, const Expr& a) -> Arrays {
            if (!with_vectors) return {eigvalsh(device, a, upper)};
            const auto [values, vectors] = eigh(device, a, upper);
            return {values, vectors};
        });
    });
    module.def("eig", [](const Value& matrices, bool with_vectors) {
        return decomposed(matrices, [&](Device& device, const Expr& a) -> Arrays {
            if (!with_vectors) return {eigvals(device, a)};
            const auto [values, vectors] = eig(device, a);
            return {values, vectors};
        });
    });
    module.def("svd", [](const Value& matrices, bool full_matrices, bool with_vectors) {
        return decomposed(matrices, [&](Device& device, const Expr& a) -> Arrays {
            if (!with_vectors) return {svdvals(device, a)};
            const auto [u, s, vh] = svd(device, a, full_matrices);
            return {u, s, vh};
        });
    });
}

}  // namespace runnel::python
