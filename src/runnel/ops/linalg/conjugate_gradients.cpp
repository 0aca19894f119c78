#include "runnel/ops/linalg/conjugate_gradients.hpp"

#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {

double norm_on_host(Device& device, const Array& array) {
    return number_in(device, reduce_axis(device, "cg", norm_spec(array), {}, DType::float64));
}

// The step lengths stay on the device, so that iterations between checks queue up without a wait.
CgSteps conjugate_gradients(Device& device, const LinearOperator& matrix, Array b,
                            const CgLimits& limits) {
    const auto inner = [&](const Array& u, const Array& v) {
        return reduce_axis(device, "cg", {.x = u, .term = "product", .y = v}, {}, DType::float64);
    };
    const DType dtype = b.dtype();
    // Once the solution is exact, the denominators are 0 and so are the steps.
    const auto ratio = [&](const Array& above, const Array& below) {
        return cast(where(below > 0, above / below, 0), dtype);
    };
    const auto preconditioned = [&](const Array& r) {
        return matrix.inverse_diagonal ? evaluate(device, r * *matrix.inverse_diagonal) : r;
    };
    CgSteps steps{evaluate(device, b * 0)};
    Array r = std::move(b);
    Array p = preconditioned(r);
    Array rz = inner(r, p);
    while (steps.iterations < limits.max_iterations && !steps.indefinite) {
        const Array q = matrix.apply(p);
        const Array curvature = inner(p, q);
        steps.x = evaluate(device, steps.x + ratio(rz, curvature) * p);
        r = evaluate(device, r - ratio(rz, curvature) * q);
        const Array z = preconditioned(r);
        const Array next_rz = inner(r, z);
        // Keep a direction without positive curvature, so that the next check sees it.
        p = evaluate(device, where(curvature > 0, z + ratio(next_rz, rz) * p, p));
        rz = next_rz;
        if (++steps.iterations % limits.iterations_per_check != 0) continue;
        if (!(norm_on_host(device, r) > limits.residual_norm)) break;
        steps.indefinite = !(number_in(device, curvature) > 0);
    }
    return steps;
}

}  // namespace runnel
