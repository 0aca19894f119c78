// The kernels of runnel.numpy.random.
#include "python/bindings.hpp"
#include "runnel/ops/primitives/distributions.hpp"

namespace runnel::python {
namespace {

/// A key, and the number of the array within its stream.
using Draw = std::pair<uint64_t, uint64_t>;

RandomOptions options_of(const Draw& draw, DType dtype = DType::float64) {
    const auto [key, count] = draw;
    return {dtype, key, static_cast<uint32_t>(count), static_cast<uint32_t>(count >> 32U)};
}

template <auto sampler, typename... Operands>
Value draw_array(const RandomOptions& options, const Shape& shape, const Operands&... parameters) {
    return compute_value([&](Device& device) {
        return NdArray(device, sampler(device, shape, expression_of(parameters)..., options));
    });
}

template <auto sampler>
Value draw_reals(const Draw& draw, const Shape& shape, DType dtype) {
    return draw_array<sampler>(options_of(draw, dtype), shape);
}

template <auto sampler, typename... Handles>
Value draw_with(const Draw& draw, const Shape& shape, Handles... parameters) {
    return draw_array<sampler>(options_of(draw), shape, operand_of(parameters)...);
}

template <auto sampler>
Value draw_gamma(const Draw& draw, const Shape& shape, DType dtype, py::handle alpha) {
    return draw_array<sampler>(options_of(draw, dtype), shape, operand_of(alpha));
}

Value draw_integers(const Draw& draw, const Shape& shape, DType dtype, py::handle low,
                    py::handle high) {
    return draw_array<random_integers>(options_of(draw, dtype), shape, operand_of(low),
                                       operand_of(high));
}

}  // namespace

void bind_random(py::module_& module) {
    module.def_submodule("random")
        .def("uniform", draw_reals<random_uniform>)
        .def("normal", draw_reals<random_normal>)
        .def("gamma", draw_gamma<random_gamma>)
        .def("log_gamma", draw_gamma<random_log_gamma>)
        .def("poisson", draw_with<random_poisson, py::handle>)
        .def("binomial", draw_with<random_binomial, py::handle, py::handle>)
        .def("integers", draw_integers);
}

}  // namespace runnel::python
