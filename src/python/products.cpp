// Matrix products.
#include "python/bindings.hpp"
#include "runnel/ops/linalg/matmul.hpp"

namespace runnel::python {

void bind_products(py::module_& module) {
    module.def_submodule("products").def("matmul", [](const NdArray& a, const NdArray& b) {
        return compute_value([&](Device& device) {
            // A product reads its factors from memory, so they keep what is computed for it.
            a.compute();
            b.compute();
            return NdArray(device, matmul(device, a, b).array);
        });
    });
}

}  // namespace runnel::python
