#include "runnel/solvers/checks.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reductions.hpp"

namespace runnel {

void require_between(std::string_view op, std::string_view name, int64_t value, int64_t min,
                     int64_t max) {
    if (value >= min && value <= max) return;
    throw_input_error("{}: {} must be from {} to {}, not {}", op, name, min, max, value);
}

DType real_dtype_for(std::string_view op, const Array& array) {
    if (is_complex(array.dtype()))
        throw_error<TypeError>("{}: it takes real numbers, not complex", op);
    return array.dtype() == DType::float32 ? DType::float32 : DType::float64;
}

void require_finite(Device& device, std::string_view op, std::string_view name,
                    const Array& array) {
    if (array.size() == 0 || !is_inexact(array.dtype())) return;
    const Array finite = evaluate(device, call("isfinite", {array}));
    if (number_in(device, amin(device, finite)) != 0) return;
    const int64_t rows = array.shape().empty() ? 1 : array.shape()[0];
    const auto first = static_cast<int64_t>(number_in(device, argmin(device, finite)));
    throw_input_error("{}: row {} of the {} has a NaN or an infinity", op,
                      first / (array.size() / rows) + 1, name);
}

void watch_finite(Device& device, std::string_view op, std::string_view name, const Array& array) {
    if (!device.engine().is_repeating()) return require_finite(device, op, name, array);
    constexpr int64_t per_thread = 4;
    constexpr int64_t per_group = per_thread * ArrayKernel::threads;
    ArrayKernel(device, "solvers/watch_finite.comp")
        .slot("PERTHREAD", per_thread)
        .stream("x", array)
        .alarm(format_text("{}: the {} has a NaN or an infinity", op, name))
        .run(ceil_div(array.size(), per_group), per_thread, per_group);
}

}  // namespace runnel
