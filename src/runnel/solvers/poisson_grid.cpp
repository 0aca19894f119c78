#include "runnel/solvers/poisson_grid.hpp"

#include <algorithm>

namespace runnel {
namespace {

/// The work of a stencil whose loads mostly come from the cache.
constexpr int64_t sweep_work = 4;

/// The weights of the neighbors at distances of 1 to 4, at orders 4, 6 and 8.
constexpr std::array<std::array<double, 4>, 3> wide_weights{
    {{4.0 / 3, -1.0 / 12},
     {3.0 / 2, -3.0 / 20, 1.0 / 90},
     {8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560}}};

}  // namespace

Shape PoissonGrid::shape() const {
    Shape shape;
    for (int axis = rank - 1; axis >= 0; --axis) shape.push_back(axes.at(axis).length);
    return shape;
}

bool PoissonGrid::is_singular() const {
    return shift == 0 && std::ranges::all_of(axes, [](const Axis& axis) {
               return axis.loss[0] == 0 && axis.loss[1] == 0;
           });
}

double PoissonGrid::max_eigenvalue() const {
    double sum = shift;
    for (const Axis& axis : axes)
        sum += axis.coupling *
               (axis.length > 1 ? eigenvalue_at_order(4.0, order) : axis.loss[0] + axis.loss[1]);
    return sum;
}

std::array<int64_t, 3> PoissonGrid::size() const {
    return each_axis([](const Axis& axis) { return axis.length; });
}

ArrayKernel PoissonGrid::kernel(Device& device, const char* path) const {
    ArrayKernel kernel(device, path);
    kernel.slot("DOUBLE", flag(dtype == DType::float64))
        .slot("RANK", rank)
        .set("size", size())
        .set("wraps", each_axis([](const Axis& axis) { return axis.wraps ? 1 : 0; }))
        .set("coupling", as_real4(each_axis([](const Axis& axis) { return axis.coupling; }), shift))
        .set("low_loss", as_real4(each_axis([](const Axis& axis) { return axis.loss[0]; })))
        .set("high_loss", as_real4(each_axis([](const Axis& axis) { return axis.loss[1]; })));
    return kernel;
}

Array PoissonGrid::residual(Device& device, const Array& b, const Array& u) const {
    if (order > 2) {
        return kernel(device, "solvers/poisson_wide_residual.glsl")
            .slot("REACH", order / 2)
            .set("weights", wide_weights.at(order / 2 - 2))
            .stream("b", b)
            .gather("u", u)
            .each(dtype, shape(), sweep_work * order / 2);
    }
    return kernel(device, "solvers/poisson_sweep.glsl")
        .slot("SWEEPS", 0)
        .set("weight", 0.0)
        .stream("b", b)
        .gather("u", u)
        .each(dtype, shape(), sweep_work);
}

Array PoissonGrid::sweep(Device& device, const Array& b, const Array& u, double weight) const {
    return kernel(device, "solvers/poisson_sweep.glsl")
        .slot("SWEEPS", 1)
        .set("weight", weight)
        .stream("b", b)
        .gather("u", u)
        .each(dtype, shape(), sweep_work);
}

}  // namespace runnel
