// The direct factorizations of runnel.numpy.linalg.
#include "python/bindings.hpp"
#include "runnel/ops/factor/factorizations.hpp"

namespace runnel::python {
namespace {

/// Binds a function of one array that gives one.
template <Array (*function)(Device&, const Expr&)>
Value of_matrices(const NdArray& a) {
    return compute([&](Device& device) { return value_of(device, function(device, a)); });
}

std::pair<Value, Value> pair_of_values(Device& device, const Array& first, const Array& second) {
    return {value_of(device, first), value_of(device, second)};
}

}  // namespace

void bind_factor(py::module_& module) {
    py::module_ factor = module.def_submodule("factor");
    factor.def("inv", of_matrices<inv>);
    factor.def("det", of_matrices<det>);
    factor.def("cholesky", [](const NdArray& a, bool upper) {
        return compute(
            [&](Device& device) { return value_of(device, cholesky(device, a, upper)); });
    });
    factor.def("solve", [](const NdArray& a, const NdArray& b) {
        return compute([&](Device& device) { return value_of(device, solve(device, a, b)); });
    });
    factor.def("slogdet", [](const NdArray& a) {
        return compute([&](Device& device) {
            const SignAndLog parts = slogdet(device, a);
            return pair_of_values(device, parts.sign, parts.logabsdet);
        });
    });
    factor.def("qr", [](const NdArray& a, bool complete) {
        return compute([&](Device& device) {
            const QrFactors factors = qr(device, a, complete ? QrMode::complete : QrMode::reduced);
            return pair_of_values(device, factors.q.value(), factors.r);
        });
    });
    factor.def("qr_r", [](const NdArray& a) {
        return compute(
            [&](Device& device) { return value_of(device, qr(device, a, QrMode::r).r); });
    });
    factor.def("qr_reflectors", [](const NdArray& a) {
        return compute([&](Device& device) {
            const Reflectors reflectors = qr_reflectors(device, a);
            return pair_of_values(device, reflectors.h, reflectors.tau);
        });
    });
}

}  // namespace runnel::python
