#include "runnel/ops/array/scattering.hpp"

#include <bit>

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/primitives/segments.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/short_keys.hpp"

namespace runnel {
namespace {

/// How the values for one position combine, so that the function need be applied only once.
std::string combine_for(std::string_view function, DType dtype) {
    const bool is_logical = dtype == DType::boolean;
    if (function == "add" || function == "subtract") return is_logical ? "max" : "sum";
    if (function == "multiply") return is_logical ? "min" : "prod";
    if (function == "minimum") return "min";
    if (function == "maximum") return "max";
    throw_error<TypeError>(
        "{}.at is not supported; add, subtract, multiply, minimum and maximum are", function);
}

Array picked_from(Device& device, const Array& array, const Array& places) {
    return evaluate(device, Expr(gather_node(Expr(array).node(), places, array.dtype())));
}

}  // namespace

void apply_at(const NdArray& target, std::string_view function, const Array& positions,
              const Operand& values) {
    Device& device = target.device();
    const Expr given = expression_of(values);
    const DType dtype = call(function, {cast(0, target.dtype()), given}).dtype();
    const std::string combine = combine_for(function, dtype);
    if (is_inexact(dtype) ? kind_of(dtype) > kind_of(target.dtype())
                          : target.dtype() == DType::boolean && dtype != DType::boolean) {
        throw_error<TypeError>("{}.at: the result is {}, which cannot be stored in place in {}",
                               function, name_of(dtype), name_of(target.dtype()));
    }
    const int64_t count = positions.size();
    const Array terms = NdArray(device, cast(given, dtype)).broadcast_to(positions.shape()).array();
    if (count == 0) return;

    const Array order =
        argsort_low_bits(device, positions.viewed_as(DType::uint32, {count}),
                         static_cast<int>(std::bit_width<uint64_t>(target.view().highest())));
    const Groups runs = runs_of(device, picked_from(device, positions, order));
    const Array distinct = trimmed(device, runs.keys, runs.count);
    const DType total = is_inexact(dtype) ? promoted(dtype, DType::float64) : dtype;
    const Array totals =
        Segments(device, runs.values.viewed_as(DType::int32, {distinct.size() + 1}), count, "")
            .reduce(picked_from(device, terms, order), Combiner(combine, dtype, total), total);
    const Array results = evaluate(device, call(function, {target.gather(distinct), totals}));
    put(device, target.writable().array, distinct, results, true);
}

}  // namespace runnel
