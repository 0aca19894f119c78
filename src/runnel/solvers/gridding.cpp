#include "runnel/solvers/gridding.hpp"

#include <cmath>
#include <numbers>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/signal/fft.hpp"

namespace runnel {
namespace {

constexpr int reweighings = 15;
constexpr int64_t footprint_work = 1024;

/// The Fourier transform of the bump in solvers/footprint.glsl, at a frequency in cycles per cell.
double taper_at(double frequency) {
    constexpr int points = 96;
    double sum = 0;
    for (int point = 0; point < points; ++point) {
        const double z = (point + 0.5) / points;
        sum += std::exp(13.8 * (std::sqrt(1 - z * z) - 1)) *
               std::cos(2 * std::numbers::pi * frequency * 3 * z);
    }
    return 6 * sum / points;
}

Array spread(const Sampling& sampling, const Array& data) {
    Device& device = sampling.device();
    const Array total = evaluate(device, maximum(sum(device, evaluate(device, abs(data))), 1e-37));
    const Array words =
        device.engine().allocate_pooled(DType::uint32, {element_count(sampling.grid()), 4});
    fill_with_zeros(words);
    sampling.kernel("solvers/spread.comp")
        .gather("steps", sampling.steps())
        .gather("data", evaluate(device, cast(data / total, DType::complex64)))
        .accumulate("words", words)
        .run(ceil_div(sampling.count(), ArrayKernel::threads), 4 * footprint_work);
    return ArrayKernel(device, "solvers/spread_sums.glsl")
        .gather("words", words)
        .gather("total", total)
        .each(DType::complex64, sampling.grid(), 8);
}

/// The gains that undo the footprint's taper and the inverse FFT's scaling: for x, then y, then z.
Array taper_gains(const Sampling& sampling) {
    std::vector<float> gains;
    for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t side = sides_of(sampling.image())[axis];
        const auto cells = static_cast<double>(sides_of(sampling.grid())[axis]);
        for (int64_t place = -(side / 2); place < side - side / 2; ++place) {
            const double gain =
                cells == 1 ? 1 : cells / taper_at(static_cast<double>(place) / cells);
            gains.push_back(static_cast<float>(gain));
        }
    }
    return upload(sampling.device(), HostArray({std::ssize(gains)}, gains));
}

}  // namespace

Array gridded_sum(const Sampling& sampling, const Array& data) {
    Device& device = sampling.device();
    return sampling.kernel("solvers/deapodize.glsl")
        .gather("cells", ifftn(device, spread(sampling, data), sampling.axes()))
        .gather("gains", taper_gains(sampling))
        .each(DType::complex64, sampling.image(), 8);
}

Array gridded_samples(const Sampling& sampling, const Array& image) {
    const Array padded = sampling.kernel("solvers/apodize.glsl")
                             .gather("image", image)
                             .gather("gains", taper_gains(sampling))
                             .each(DType::complex64, sampling.grid(), 8);
    return sampling.kernel("solvers/interpolate.glsl")
        .gather("steps", sampling.steps())
        .gather("cells", fftn(sampling.device(), padded, sampling.axes()))
        .each(DType::complex64, {sampling.count()}, footprint_work);
}

Array density_weights(const Sampling& sampling) {
    Device& device = sampling.device();
    Array weights =
        upload(device, HostArray({sampling.count()}, std::vector<float>(sampling.count(), 1)));
    for (int round = 0; round < reweighings; ++round) {
        weights = sampling.kernel("solvers/reweigh.glsl")
                      .gather("steps", sampling.steps())
                      .gather("cells", spread(sampling, weights))
                      .gather("weights", weights)
                      .each(DType::float32, weights.shape(), footprint_work);
    }
    // Spreading and reading back each multiply an even density by the footprint's volume.
    const double volume = std::pow(taper_at(0), sampling.image().size());
    return evaluate(
        device, weights * (volume * volume / static_cast<double>(element_count(sampling.grid()))));
}

}  // namespace runnel
