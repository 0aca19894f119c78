#include "runnel/ops/array/manipulation.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/kernel/axis_view.hpp"

namespace runnel {

NdArray full(Device& device, DType dtype, const Shape& shape, Operand value) {
    NdArray result = NdArray::empty(device, dtype, shape);
    result.assign(std::move(value));
    return result;
}

NdArray concatenate(const std::vector<NdArray>& arrays, int axis) {
    if (arrays.empty()) throw_input_error("concatenate: there are no arrays");
    const NdArray& first = arrays.front();
    const size_t along = checked_axis("concatenate", first.shape(), axis);
    DType dtype = first.dtype();
    Shape shape = first.shape();
    int64_t length = 0;
    for (const NdArray& array : arrays) {
        if (array.shape().size() != shape.size()) {
            throw_input_error("concatenate: the shapes {} and {} have different numbers of axes",
                              describe(first.shape()), describe(array.shape()));
        }
        shape[along] = array.shape()[along];
        if (array.shape() != shape) {
            throw_input_error("concatenate: the shapes {} and {} may differ only along axis {}",
                              describe(first.shape()), describe(array.shape()), along);
        }
        length += shape[along];
        dtype = promoted(dtype, array.dtype());
    }
    shape[along] = length;
    NdArray result = NdArray::empty(first.device(), dtype, shape);
    int64_t filled = 0;
    for (const NdArray& array : arrays) {
        const int64_t count = array.shape()[along];
        result.viewed(result.view().narrowed(along, filled, count)).assign(array);
        filled += count;
    }
    return result;
}

NdArray roll(const NdArray& array, const Shape& shifts) {
    if (shifts.size() != array.shape().size())
        throw_input_error("roll: {} needs a shift for each axis", describe(array.shape()));
    if (array.size() == 0) return array.copy();
    View shifted = array.view();
    std::vector<Expr> wraps;
    for (size_t axis = 0; axis < shifts.size(); ++axis) {
        if (shifts[axis] == 0) continue;
        const int64_t length = array.shape()[axis];
        const int64_t shift = (shifts[axis] % length + length) % length;
        View places{Shape(shifts.size(), 1), Shape(shifts.size(), 1), -shift};
        places.shape[axis] = length;
        const Expr stride = cast(std::exchange(shifted.strides[axis], 0), DType::int32);
        wraps.emplace_back(function_node(
            "roll", "({0} < 0 ? {0} + {1} : {0}) * {2}",
            {positions(places).node(), cast(length, DType::int32).node(), stride.node()},
            DType::int32));
    }
    Expr sum = positions(shifted);
    for (const Expr& wrap : wraps) sum = sum + wrap;
    return array.gather(sum);
}

}  // namespace runnel
