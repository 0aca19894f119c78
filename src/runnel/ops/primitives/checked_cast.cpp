#include "runnel/ops/primitives/checked_cast.hpp"

#include <cfloat>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/primitives/reductions.hpp"

namespace runnel {
namespace {

/// How a value survives a cast. The highest among an array's values decides.
enum class Survival : int32_t { zero, vanishes, fits, spoiled };

Expr survival_code(Survival survival) {
    return cast(static_cast<int32_t>(survival), DType::int32);
}

/// `part` is float64. A 64-bit integer that was rounded up to the end of the range counts as
/// spoiled, which only costs time.
Expr survival_of(const Expr& part, DType dtype) {
    if (dtype == DType::float64) return survival_code(Survival::fits);
    const Expr fits = survival_code(Survival::fits);
    const Expr spoiled = survival_code(Survival::spoiled);
    if (dtype == DType::float32) {
        const Expr small =
            where(part == 0, survival_code(Survival::zero), survival_code(Survival::vanishes));
        const Expr size = abs(part);
        return where((size > FLT_MAX) & (size < HUGE_VAL), spoiled,
                     where(size >= FLT_MIN, fits, small));
    }
    const bool is_signed = kind_of(dtype) == DTypeKind::signed_integer;
    const int64_t bits = dtype == DType::boolean ? 1 : 8 * size_of(dtype) - (is_signed ? 1 : 0);
    const double end = std::ldexp(1.0, static_cast<int>(bits));
    const Expr is_whole = part == call("floor", {part});
    return where(is_whole & (part >= (is_signed ? -end : 0.0)) & (part < end), fits, spoiled);
}

bool surely_fits(Device& device, const Array& array, DType dtype) {
    if (array.size() == 0 || promoted(array.dtype(), dtype) == dtype) return true;
    if (is_inexact(dtype) && !is_inexact(array.dtype())) return true;
    const auto part = [&](const char* name) { return cast(call(name, {array}), DType::float64); };
    Expr survival = survival_of(part("real"), real_dtype(dtype));
    if (is_complex(dtype) && is_complex(array.dtype())) {
        survival = maximum(survival, survival_of(part("imag"), real_dtype(dtype)));
    } else if (is_complex(array.dtype())) {
        survival = where(part("imag") == 0, survival, survival_code(Survival::spoiled));
    }
    const auto worst = static_cast<Survival>(number_in(device, amax(device, survival)));
    return worst == Survival::zero || worst == Survival::fits;
}

}  // namespace

Array checked_cast(Device& device, const Array& array, DType dtype, std::string_view subject) {
    if (array.dtype() == dtype) return array;
    if (surely_fits(device, array, dtype)) {
        const bool drops_imaginary = is_complex(array.dtype()) && !is_complex(dtype);
        return evaluate(device, cast(drops_imaginary ? call("real", {array}) : array, dtype));
    }
    // The host has the last word, and names the value and its place.
    try {
        return upload(device, convert(download(device, array), dtype));
    } catch (const InputError& error) {
        throw_input_error("{}: {}", subject, error.what());
    }
}

}  // namespace runnel
