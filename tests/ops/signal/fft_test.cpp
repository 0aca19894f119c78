#include "runnel/ops/signal/fft.hpp"

#include <complex>
#include <numbers>

#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("transforms that differ in one setting do not repeat each other's launches") {
    constexpr int side = 6;
    unsigned seed = 0;
    const auto check = [&](int axis, FftKind kind, FftNorm norm) {
        const bool inverse = kind == FftKind::inverse;
        const HostArray pairs = random_array<float>({side, side, 2}, ++seed);
        const Array input = upload(device(), pairs).viewed_as(DType::complex64, {side, side});
        const HostArray result =
            download(device(), fourier_transform(device(), kind, input, {{axis}}, norm)
                                   .viewed_as(DType::float32, pairs.shape()));
        const auto at = [&](const HostArray& array, int line, int place) {
            const size_t index = axis == 0 ? place * side + line : line * side + place;
            const auto parts = array.values<float>().subspan(2 * index);
            return std::complex<double>(parts[0], parts[1]);
        };
        const double scale = norm == FftNorm::ortho ? 1 / std::sqrt(side)
                             : inverse              ? 1.0 / side
                                                    : 1;
        const double turn = (inverse ? 2 : -2) * std::numbers::pi / side;
        for (int line = 0; line < side; ++line) {
            for (int bin = 0; bin < side; ++bin) {
                std::complex<double> sum;
                for (int place = 0; place < side; ++place)
                    sum += at(pairs, line, place) * std::polar(scale, turn * bin * place);
                REQUIRE(std::abs(at(result, line, bin) - sum) < 1e-5);
            }
        }
    };
    // The second round finds every launch in the cache.
    for (const int axis : {0, 1, 0, 1}) {
        for (const FftKind kind : {FftKind::forward, FftKind::inverse}) {
            for (const FftNorm norm : {FftNorm::backward, FftNorm::ortho}) check(axis, kind, norm);
        }
    }
}
