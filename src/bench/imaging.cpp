// The benchmarks of MRI and CT.
#include <cmath>
#include <complex>
#include <numbers>

#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "bench/workloads.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/solvers/sampling.hpp"
#include "runnel/solvers/tomography.hpp"

namespace runnel::bench {
namespace {

using std::numbers::pi;

constexpr int64_t samples_per_side = 256;

/// A synthetic MRI scan: random samples all over the k-space of a cube.
struct Scan {
    Scan(const Device& device, int64_t voxels_per_side)
        : side(voxels_per_side),
          k(noise_array(device, {samples_per_side * side, 3}, 1)),
          data(noise_array(device, {samples_per_side * side, 2}, 2)) {
        for (float& value : k.values<float>()) value *= static_cast<float>(side) / 2;
    }

    template <typename Real>
    std::complex<Real> sum_at(int64_t voxel) const {
        const auto place = [&](int64_t index) {
            const int64_t from_middle = index % side - side / 2;
            return static_cast<Real>(2 * pi * static_cast<double>(from_middle) /
                                     static_cast<double>(side));
        };
        const std::array x{place(voxel), place(voxel / side), place(voxel / side / side)};
        const float* at = k.values<float>().data();
        const float* value = data.values<float>().data();
        std::complex<Real> sum;
        for (int64_t left = samples_per_side * side; left > 0; --left, at += 3, value += 2) {
            sum += std::complex<Real>(value[0], value[1]) *
                   std::polar(Real{1}, at[0] * x[0] + at[1] * x[1] + at[2] * x[2]);
        }
        return sum;
    }

    int64_t side;
    HostArray k;
    HostArray data;
};

void run_rung(Device& device, int rung, int64_t side, const Array& k, const Array& data,
              const Array& sums) {
    const Kernel kernel =
        device.engine().kernel("bench/mri_rungs.comp", {{"RUNG", std::to_string(rung)}});
    const int64_t tiles =
        max_units_per_launch(device.engine().capabilities(), pair_cost * (256 * sums.size()));
    const int64_t at_once = std::min<int64_t>(tiles, 16) * 256;
    fill_with_zeros(sums);
    for (int64_t first = 0; first < data.size(); first += at_once) {
        kernel.dispatch_linear(ceil_div(sums.size(), 256),
                               {{"k", reads(k)},
                                {"data", reads(data)},
                                {"sums", writes(sums)},
                                {"side", side},
                                {"first", first},
                                {"end", std::min(first + at_once, data.size())}});
        device.engine().flush();
    }
}

/// Times radon or iradon on an off-center Gaussian, whose exact projections are Gaussians too.
void run_ct(Device& device, const Settings& settings, Report report, bool forward) {
    const int64_t size = choose_size(device, settings, 2048, 128);
    Row row{.benchmark = forward ? "radon" : "iradon",
            .variant = "auto",
            .size = size,
            .unit = "Gsamples/s"};
    if (skips(settings, row, report)) return;
    const auto width = static_cast<double>(size) / 12;
    const auto from_middle = [&, half = size / 2](int64_t index) {
        return static_cast<double>(index - half);
    };
    const auto blob = [&](double square) { return std::exp(-square / (2 * width * width)); };
    const auto pixel = [&](int64_t at) {
        return blob(std::pow(from_middle(at % size) - width, 2) +
                    std::pow(from_middle(at / size), 2));
    };
    const auto ray = [&](int64_t at) {
        const double angle = pi * static_cast<double>(at % size) / static_cast<double>(size);
        return std::sqrt(2 * pi) * width *
               blob(std::pow(from_middle(at / size) - width * std::cos(angle), 2));
    };
    HostArray given = noise_array(device, {size, size}, 1);
    int64_t index = 0;
    for (float& value : given.values<float>())
        value = static_cast<float>(forward ? pixel(index++) : ray(index++));
    const Array input = upload(device, given);
    const Array degrees = even_angles(device, size);

    for (const auto& [name, interpolation] : {std::pair{"auto", Interpolation::automatic},
                                              {"exact", Interpolation::exact},
                                              {"texture", Interpolation::texture}}) {
        if ((interpolation == Interpolation::automatic) != settings.backend.has_value()) continue;
        const auto run = [&, chosen = interpolation] {
            return forward ? radon(device, input, degrees, {.interpolation = chosen})
                           : iradon(device, input, degrees, {.interpolation = chosen});
        };
        const HostArray result = download(device, run());
        Comparison comparison;
        for (const int64_t at : spread_indices(result.size(), 4099)) {
            comparison.add(result.values<float>()[at], forward ? ray(at) : pixel(at));
        }
        row.variant = name;
        // Linear interpolation errs by the square of a pixel over the blob's width.
        row.error = comparison.checked_error(row, 1e-4 + 0.5 / (width * width));
        row.rate = rate_of(device, std::pow(size, 3), run);
        report(row);
    }
}

}  // namespace

void run_mri(Device& device, const Settings& settings, Report report) {
    const int64_t side = choose_size(device, settings, 128, 16);
    Row row{.benchmark = "mri", .variant = "tuned", .size = side, .unit = "Gpairs/s"};
    if (skips(settings, row, report)) return;
    const Shape cube{side, side, side};
    Array sums = device.allocate(DType::complex64, cube);
    const Scan scan(device, side);
    const Array k = upload(device, scan.k);
    const Array data = upload(device, scan.data).viewed_as(DType::complex64, {k.shape()[0]});
    const std::vector<int64_t> checked = spread_indices(sums.size(), 61);
    const auto finish = [&](const char* variant, int64_t voxels, const auto& sum_at,
                            const auto& work) {
        Comparison comparison;
        for (const int64_t voxel : checked) {
            const std::complex<double> exact = scan.sum_at<double>(voxel);
            comparison.add(sum_at(voxel).real(), exact.real());
            comparison.add(sum_at(voxel).imag(), exact.imag());
        }
        row.variant = variant;
        row.error = comparison.checked_error(row, 1e-3);
        row.rate = rate_of(device, static_cast<double>(voxels * data.size()), work);
        report(row);
    };
    const auto on_device = [&](const char* variant, const auto& work) {
        work();
        const HostArray image = download(device, sums);
        finish(
            variant, sums.size(),
            [&](int64_t voxel) { return image.values<std::complex<float>>()[voxel]; }, work);
    };

    if (!settings.backend) {
        std::vector<std::complex<float>> on_cpu(checked.size());
        const auto sum_at = [&](int64_t voxel) { return scan.sum_at<float>(voxel); };
        finish("cpu", std::ssize(checked), sum_at,
               [&] { std::ranges::transform(checked, on_cpu.begin(), sum_at); });
        int rung = 0;
        for (const char* variant : {"plain", "registers", "tiled"}) {
            on_device(variant, [&, own = rung++] { run_rung(device, own, side, k, data, sums); });
        }
    }
    on_device("tuned", [&] {
        sums = fourier_sum(Sampling(device, k, cube, {1, 1, 1}), data, cube);
    });
}

void run_radon(Device& device, const Settings& settings, Report report) {
    run_ct(device, settings, report, true);
}

void run_iradon(Device& device, const Settings& settings, Report report) {
    run_ct(device, settings, report, false);
}

}  // namespace runnel::bench
