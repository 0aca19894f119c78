#include "runnel/ops/signal/fft_plain.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "runnel/compute/engine.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {
namespace {

/// Two tables of this many roots serve the longest transform.
constexpr int64_t max_fine_roots = 16384;

/// e^(-2 pi i k / size) for `count` values of k that lie `stride` apart.
Array root_table(Device& device, int64_t size, int64_t count, int64_t stride) {
    std::vector<std::complex<double>> roots(count);
    for (int64_t index = 0; index < count; ++index) {
        // Quarter turns are taken out, so that the roots on the axes are exact.
        const int64_t quarters = 4 * index * stride / size;
        const auto rest = static_cast<long double>(4 * index * stride % size);
        const std::complex<double> root(
            std::polar(1.0L, -std::numbers::pi_v<long double> * rest / (2 * size)));
        const std::complex turned =
            quarters % 2 == 0 ? root : std::complex(root.imag(), -root.real());
        roots[index] = quarters < 2 ? turned : -turned;
    }
    return device.engine().constants().array_of(device, {{count}, roots});
}

}  // namespace

Array fft_plain_passes(Device& device, Array values, const AxisView& lines,
                       std::span<const int64_t> factors, bool inverse, double scale) {
    const int64_t size = lines.length;
    const int64_t fine_count = std::min(size, max_fine_roots);
    const Array fine = root_table(device, size, fine_count, 1);
    const Array coarse = root_table(device, size, ceil_div(size, fine_count), fine_count);
    int64_t done = 1;
    for (const int64_t radix : factors) {
        values = ArrayKernel(device, "ops/signal/fft_plain.glsl")
                     .slot("REAL", flag(!is_complex(values.dtype())))
                     .slot("COARSE", flag(coarse.size() > 1))
                     .gather("x", values)
                     .gather("fine", fine)
                     .gather("coarse", coarse)
                     .set("size", size)
                     .set("inner", lines.inner)
                     .set("radix", radix)
                     .set("done", done)
                     .set("conjugates", inverse && done == 1)
                     .set("out_scale", std::array{scale, inverse ? -scale : scale})
                     .each(DType::complex128, values.shape(), radix);
        done *= radix;
    }
    return values;
}

}  // namespace runnel
